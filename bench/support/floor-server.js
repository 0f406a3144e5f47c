// The least that a trace store must do: decode each request, append it to a file, and sync before replying.
// node floor-server.js PORT FOLDER
import { fdatasyncSync, openSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { TraceRequest } from './otlp.js';

const [port, folder] = process.argv.slice(2);
const file = openSync(join(folder, 'requests'), 'a');

createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray());
  TraceRequest.decode(body);
  writeFileSync(file, body);
  fdatasyncSync(file);
  response.end();
}).listen(Number(port), '127.0.0.1');
