import { decodeJson } from '../json/parse.ts';
import { asObject, asText, isObject, type Json } from '../json/values.ts';
import type { ToolDefinition } from '../model/messages.ts';

const SCHEMA_FIELDS = [
  'parameters',
  'input_schema',
  'inputSchema',
  'parametersJsonSchema',
  'parameters_json_schema',
  'params_json_schema',
];

/** A bare name, or an OpenAI, Anthropic, Gemini, Bedrock, MCP or OpenTelemetry definition. */
function readTool(value: Json): ToolDefinition[] {
  const decoded = decodeJson(value);
  if (typeof decoded === 'string') return [{ name: decoded }];
  if (!isObject(decoded)) return [];
  const declarations = decoded.functionDeclarations ?? decoded.function_declarations;
  if (Array.isArray(declarations)) return declarations.flatMap(readTool);
  const tool = asObject(decoded.function) ?? asObject(decoded.toolSpec) ?? asObject(decoded.custom) ?? decoded;
  const name = asText(tool.name) ?? asText(tool.type);
  const schema = asObject(decodeJson(SCHEMA_FIELDS.map((field) => tool[field]).find(Boolean)));
  const parameters = asObject(schema?.json) ?? asObject(schema?.jsonSchema) ?? schema;
  return name ? [{ name, description: asText(tool.description), parameters }] : [];
}

/** The tools in a list, or in a whole request. Undefined where none is stated. */
export function readTools(value: Json | undefined): ToolDefinition[] | undefined {
  const decoded = decodeJson(value);
  const list = isObject(decoded)
    ? (decoded.tools ?? decoded.functions ?? asObject(decoded.config ?? decoded.toolConfig)?.tools)
    : decoded;
  return Array.isArray(list) ? list.flatMap(readTool) : undefined;
}
