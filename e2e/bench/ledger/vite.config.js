import react from '@vitejs/plugin-react';
import { reticle } from 'reticle/vite';

const pay = (request, response) =>
  request
    .resume()
    .on('end', () => response.writeHead(200, { 'content-type': 'application/json' }).end('{"paid":true}'));

export default {
  plugins: [
    reticle(),
    react(),
    { name: 'api', configureServer: ({ middlewares }) => void middlewares.use('/api', pay) },
  ],
};
