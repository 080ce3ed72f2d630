import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const forbid = (...group) => ({ 'no-restricted-imports': ['error', { patterns: [{ group }] }] });

export default defineConfig(
  { ignores: ['dist', 'lib/generated', '.tap', 'runs'] },
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] } },
  {
    files: ['index.ts', '{bin,stages,commands,lib,web}/**/*.ts'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  { files: ['{stages,commands,lib}/**'], rules: { 'no-restricted-globals': ['error', 'process', 'console'] } },
  { files: ['lib/**'], rules: forbid('**/stages/*', '**/commands/*') },
  { files: ['stages/**'], rules: forbid('./*', '**/commands/*') },
  {
    files: ['**/*.cjs'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
