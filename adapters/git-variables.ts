// git tells a hook where its repository and index are. That misleads any git that runs in another folder, or later.
const OF_ONE_COMMAND =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|(INTERNAL_SUPER_)?PREFIX|(INDEX|GRAFT|SHALLOW)_FILE|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|\w+_PATHSPECS)$/;

/** Settings, such as `safe.directory` in `GIT_CONFIG_COUNT`, stay. */
export const withoutGitVariables = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !OF_ONE_COMMAND.test(name)));
