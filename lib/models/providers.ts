import type { OpenTransport } from './transport.js';

/** How one provider is asked. */
export interface Provider {
  baseUrl?: string;
  /** The variable that holds its key. The key goes to `baseUrl` and nowhere else. */
  keyEnv?: string;
  /** A hosted model is the same wherever it is asked; a self-hosted one is known by its address or revision. */
  hosted: boolean;
  /** It runs on the user's own machines, so calls cost nothing unless the config gives a price. */
  free?: boolean;
  /** Its id in the price list. */
  prices?: string;
  /** Stands in for HTTP, so that the provider needs no address. It should load its code with `import()`. */
  transport?: OpenTransport;
  /** Fields that every request carries. */
  extra?: Record<string, unknown>;
}

/** Any OpenAI-compatible server, at an address that the user gives. */
export const COMPATIBLE: Provider = { hosted: false };

export const PROVIDERS: Record<string, Provider> = {
  openrouter: {
    baseUrl: 'https://openrouter.ai/api/v1',
    keyEnv: 'OPENROUTER_API_KEY',
    hosted: true,
    prices: 'openrouter',
    extra: { provider: { require_parameters: true } },
  },
  local: {
    hosted: false,
    free: true,
    transport: async (model, context) => (await import('./local/transport.js')).openLocal(model, context),
  },
};
