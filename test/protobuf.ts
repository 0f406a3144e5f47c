import protobuf from 'protobufjs/minimal.js';

/* OTLP's protobuf, a field at a time. */

export const field = (number, ...parts) =>
  Buffer.from(
    protobuf.Writer.create()
      .uint32(number * 8 + 2)
      .bytes(Buffer.concat(parts))
      .finish(),
  );
export const IDS = Buffer.concat([field(1, Buffer.alloc(16, 1)), field(2, Buffer.alloc(8, 1))]);
export const attribute = (number, key, value) => field(number, field(1, Buffer.from(key)), field(2, value));
export const textValue = (length) => field(1, Buffer.alloc(length, 'x'));
export const oneSpan = (...fields) => field(1, field(2, field(2, IDS, ...fields)));
