import type { Static, TSchema } from 'typebox';
import { Compile, type Validator } from 'typebox/compile';
import { isRecord } from './matching.ts';
import { UserError } from './user-error.ts';

const validators = new WeakMap<TSchema, Validator>();

function validatorOf(schema: TSchema): Validator {
  let validator = validators.get(schema);
  if (!validator) validators.set(schema, (validator = Compile(schema)));
  return validator;
}

export const conforms = <S extends TSchema>(schema: S, value: unknown): value is Static<S> =>
  validatorOf(schema).Check(value);

/** The fields that `schema` accepts at a JSON pointer into a value. */
function fieldsAt(schema: unknown, pointer: string): string[] {
  const definitions: Record<string, unknown> = {};
  const resolve = (node: unknown): Record<string, unknown> => {
    if (!isRecord(node)) return {};
    Object.assign(definitions, node.$defs);
    const container = Array.isArray(node.anyOf) && node.anyOf.map(resolve).find((it) => it.items ?? it.properties);
    if (container) return container;
    return typeof node.$ref === 'string' ? resolve(definitions[node.$ref]) : node;
  };
  let node = resolve(schema);
  for (const step of pointer.split('/').slice(1)) node = resolve(node.items ?? resolve(node.properties)[step]);
  return Object.keys(resolve(node.properties));
}

/** Returns the value, or throws an error that names the wrong field and the fields that are accepted there. */
export function validate<S extends TSchema>(schema: S, value: unknown, subject: string): Static<S> {
  if (conforms(schema, value)) return value;
  const errors = validatorOf(schema).Errors(value);
  const unions = new Set(errors.flatMap(({ keyword, instancePath }) => (keyword === 'anyOf' ? instancePath : [])));
  // Of a union's members, the one that has the value's type says what is wrong with it.
  const telling = errors.find(
    ({ keyword, instancePath }) =>
      keyword !== 'boolean' && keyword !== 'anyOf' && !(keyword === 'type' && unions.has(instancePath)),
  );
  const error = telling ?? errors[0];
  const pointer = error?.instancePath ?? '';
  const place = pointer ? `${subject}: ${pointer.slice(1).replaceAll('/', '.')}` : subject;
  const accepted = `It accepts: ${fieldsAt(schema, pointer).join(', ') || 'no fields'}.`;
  if (error?.keyword === 'additionalProperties') {
    throw new UserError(
      `${place} has no field ${error.params.additionalProperties.map((name) => JSON.stringify(name)).join(', ')}. ${accepted}`,
    );
  }
  if (error?.keyword === 'required')
    throw new UserError(`${place} needs ${error.params.requiredProperties.join(', ')}. ${accepted}`);
  if (error?.keyword === 'enum')
    throw new UserError(`${place} must be one of: ${error.params.allowedValues.join(', ')}.`);
  throw new UserError(`${place} ${error?.message ?? 'is not valid'}.`);
}
