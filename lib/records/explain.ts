import type { ErrorObject } from 'ajv';
import { show } from '../errors.js';

interface Described {
  description?: string;
  properties?: Record<string, Described>;
}

const spelling = (name: string): string => name.toLowerCase().replace(/[^a-z]|s$/g, '');
const aside = (schema?: Described): string => (schema?.description ? ` (${schema.description})` : '');

/** Ajv's first complaint as a sentence with the field, its value and the fix. `name` words the field's path. */
export function explain(errors: ErrorObject[], name: (path: string) => string = (path) => `field ${path}`): string {
  const { keyword, instancePath, params, data, message, propertyName, parentSchema } = errors[0] as ErrorObject;
  const schema = parentSchema as Described;
  const field = (...more: string[]): string => name([...instancePath.split('/').slice(1), ...more].join('.'));

  if (propertyName !== undefined) {
    return `${field(propertyName)} is not a valid name. Use letters, digits, dots, dashes and underscores`;
  }
  if (keyword === 'required') {
    return `${field(params.missingProperty)} is missing. Add it${aside(schema.properties?.[params.missingProperty])}`;
  }
  if (keyword === 'additionalProperties') {
    const known = Object.keys(schema.properties ?? {});
    const meant = known.find((key) => spelling(key) === spelling(params.additionalProperty));
    const fix = meant ? `Did you mean ${meant}?` : `Use one of: ${known.join(', ')}`;
    return `${field(params.additionalProperty)} is not known. ${fix}`;
  }
  const rule = keyword === 'enum' ? `must be one of: ${params.allowedValues.map(String).join(', ')}` : message;
  return `${instancePath ? field() : 'the value'} is ${show(data)}, but ${rule}${aside(schema)}`;
}
