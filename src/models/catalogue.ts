// Asks a server which models it has. A server is known by its answer's body, since some answer 200 to anything.
import { ModelError } from '../core/model';
import { failureOf } from './errors';
import { bodyOf, send } from './http';
import { type Listed, placeOf, type Server } from './server';
import { parametersOf } from './size';

export class KeyRefused extends Error {}

type Ask = <Body>(path: string, origin?: string) => Promise<Partial<Body>>;

/** Undefined if what answers is not that kind of server. */
export async function listModels(server: Server, signal: AbortSignal): Promise<Listed[] | undefined> {
  const ask: Ask = async (path, url = server.url) => {
    const response = await send({ ...server, url }, path, signal);
    const body = await bodyOf(response);
    const { status } = response;
    const failure = () => failureOf(server, body, status);
    if (status === 401 || status === 403 || (status === 400 && /api.key/i.test(failure().message))) {
      throw new KeyRefused(failure().message.split('\n')[0]);
    }
    if (status === 429 || status >= 500) throw new ModelError('busy', failure().message);
    return typeof body === 'object' && body ? body : {};
  };
  if (server.protocol === 'ollama') return listOllama(ask);
  if (server.protocol === 'anthropic') return listAnthropic(ask);
  if (server.protocol === 'openai') return listOpenAi(ask, server);
  return (await listLmStudio(ask)) ?? listOpenAi(ask, { ...server, url: `${server.url}/v1` });
}

const NOT_FOR_CHAT = /embed|rerank|whisper|\btts\b|dall-e|moderation|transcribe|\bimagen\b|gpt-image|realtime/i;

/** OpenAI lists these beside the models that can call a function. */
const NOT_FOR_TOOLS = /sora|audio|image|davinci|babbage|instruct|search|computer-use/;

async function listOllama(ask: Ask): Promise<Listed[] | undefined> {
  type Tag = {
    name: string;
    size?: number;
    remote_host?: string;
    capabilities?: string[];
    details?: { family?: string; parameter_size?: string };
  };
  const { models } = await ask<{ models: Tag[] }>('/api/tags');
  if (!Array.isArray(models)) return undefined;
  const running = models.length > 1 ? (await ask<{ models: Tag[] }>('/api/ps')).models : [];
  return models
    .filter(({ name, capabilities, details }) =>
      capabilities
        ? capabilities.includes('completion')
        : !NOT_FOR_CHAT.test(name) && !/bert/.test(details?.family ?? ''),
    )
    .map(({ name, size, remote_host, capabilities, details }) => ({
      name,
      bytes: size,
      parameters: parametersOf(details?.parameter_size),
      tools: capabilities?.includes('tools'),
      loaded: running?.some((one) => one.name === name),
      relayed: Boolean(remote_host) || /[:-]cloud$/.test(name),
    }));
}

async function listLmStudio(ask: Ask): Promise<Listed[] | undefined> {
  type Current = {
    key: string;
    type: string;
    size_bytes?: number;
    params_string?: string | null;
    max_context_length?: number;
    loaded_instances?: { config?: { context_length?: number } }[];
    capabilities?: { trained_for_tool_use?: boolean; vision?: boolean };
  };
  const { models } = await ask<{ models: Current[] }>('/api/v1/models');
  if (Array.isArray(models)) {
    return models
      .filter(({ type }) => type === 'llm')
      .map(
        ({ key, size_bytes, params_string, max_context_length, loaded_instances: [instance] = [], capabilities }) => ({
          name: key,
          bytes: size_bytes,
          parameters: parametersOf(params_string),
          window: instance?.config?.context_length,
          largestWindow: max_context_length,
          tools: capabilities?.trained_for_tool_use,
          vision: capabilities?.vision,
          loaded: Boolean(instance),
        }),
      );
  }
  type Older = {
    id: string;
    type: string;
    state: string;
    max_context_length?: number;
    loaded_context_length?: number;
    capabilities?: string[];
  };
  const { data } = await ask<{ data: Older[] }>('/api/v0/models');
  if (!Array.isArray(data)) return undefined;
  return data
    .filter(({ type }) => type !== 'embeddings')
    .map(({ id, type, state, max_context_length, loaded_context_length, capabilities }) => ({
      name: id,
      window: loaded_context_length,
      largestWindow: max_context_length,
      tools: capabilities?.includes('tool_use'),
      vision: type === 'vlm',
      loaded: state === 'loaded',
    }));
}

async function listOpenAi(ask: Ask, { url }: Server): Promise<Listed[] | undefined> {
  type Entry = {
    id: string;
    owned_by?: string;
    max_model_len?: number;
    context_length?: number;
    context_window?: number;
    meta?: { n_ctx?: number; n_params?: number };
    supported_parameters?: string[];
    architecture?: { input_modalities?: string[] };
  };
  type Props = {
    default_generation_settings: { n_ctx?: number };
    chat_template_caps: { supports_tools?: boolean; supports_tool_calls?: boolean };
    modalities: { vision?: boolean };
  };
  const { data } = await ask<{ data: Entry[] | null }>('/models', url);
  if (data === null) return [];
  if (!Array.isArray(data)) return undefined;
  const isLlamaCpp = data.length === 1 && data[0]?.owned_by === 'llamacpp';
  const props = isLlamaCpp ? await ask<Props>('/props', url.replace(/\/v1$/, '')).catch(() => undefined) : undefined;
  // OpenRouter lists its models for anyone, so the list proves nothing about the key.
  if (new URL(url).hostname === 'openrouter.ai') await ask('/key', url);
  const template = props?.chat_template_caps;
  // Such a template shows the tools, but leaves the model's own calls out of the history.
  const templateTools = template?.supports_tool_calls === false ? false : template?.supports_tools;
  const isOpenAi = new URL(url).hostname === 'api.openai.com';
  return data
    .filter(({ id }) => typeof id === 'string' && !NOT_FOR_CHAT.test(id) && !(isOpenAi && NOT_FOR_TOOLS.test(id)))
    .map((entry) => ({
      name: entry.id,
      reportsProgress: entry.owned_by === 'llamacpp' || undefined,
      parameters: entry.meta?.n_params || undefined,
      window:
        props?.default_generation_settings?.n_ctx ||
        (entry.meta?.n_ctx ?? entry.max_model_len ?? entry.context_length ?? entry.context_window),
      tools: templateTools ?? entry.supported_parameters?.includes('tools'),
      vision:
        props?.modalities?.vision ??
        entry.architecture?.input_modalities?.includes('image') ??
        (placeOf(url) === 'internet' && /gemini|gpt-(4o|4\.|[5-9])/.test(entry.id)),
    }));
}

async function listAnthropic(ask: Ask): Promise<Listed[] | undefined> {
  type Support = { supported: boolean };
  type Entry = {
    id: string;
    max_input_tokens?: number | null;
    max_tokens?: number | null;
    capabilities?: { image_input?: Support; thinking?: Support & { types?: { adaptive?: Support } } } | null;
  };
  const { data } = await ask<{ data: Entry[] }>('/v1/models?limit=1000');
  if (!Array.isArray(data)) return undefined;
  return data.map(({ id, max_input_tokens, max_tokens, capabilities }) => {
    const { supported = true, types } = capabilities?.thinking ?? {};
    return {
      name: id,
      window: max_input_tokens ?? 200_000,
      longestReply: max_tokens ?? undefined,
      vision: capabilities?.image_input?.supported ?? true,
      thinking: !supported ? 'none' : types?.adaptive?.supported ? 'levels' : 'budget',
    };
  });
}
