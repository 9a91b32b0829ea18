# Takes its time before it asks for the password, and then asks for a command.
printf 'User: '
read -r user
sleep 1.2
stty -echo
printf 'Password: '
read -r password
stty echo
printf '\n> '
read -r command
