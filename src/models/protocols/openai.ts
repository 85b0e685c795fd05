// Any server that speaks one of OpenAI's two APIs: Responses for OpenAI itself, chat completions for the others.
import { NAMES_RESPONSES } from '../errors';
import { placeOf, USUAL_HOSTED_WINDOW } from '../server';
import type { Adapter, Target } from './adapter';
import { chatCompletions } from './chat';
import { responses } from './responses';

/** OpenAI's and Groq's, the lowest among the hosts. */
const MOST_HOSTED_TOOLS = 128;

export function openAi(target: Target): Adapter {
  const { server, model, settings } = target;
  const local = placeOf(server.url) !== 'internet';
  const largest = model.window ?? Number.POSITIVE_INFINITY;
  const usual = local ? (model.window ?? 8192) : Math.min(model.window ?? 128_000, USUAL_HOSTED_WINDOW);
  const window = Math.min(settings.window ?? usual, largest);
  let usesResponses = new URL(server.url).hostname === 'api.openai.com';
  let dialect = usesResponses ? responses(target) : chatCompletions(target);

  function howToRaiseWindow(): string {
    if (!model.window)
      return 'If the server allows more, enter its figure as "Context window" in Settings, under Models.';
    if (window < largest) return 'Raise "Context window" in Settings, under Models.';
    return local
      ? 'Restart the server with a larger window: -c for llama-server, --max-model-len for vLLM.'
      : 'Choose a model with a larger window.';
  }

  return {
    window,
    tools: model.tools ?? true,
    mostTools: local ? undefined : MOST_HOSTED_TOOLS,
    vision: model.vision ?? false,
    howToRaiseWindow: howToRaiseWindow(),
    stream: (exchange) => dialect.stream(exchange),

    adapt(refusal) {
      // Through Azure or a proxy, OpenAI's models are known only by this refusal.
      if (usesResponses || !NAMES_RESPONSES.test(refusal)) return dialect.adapt(refusal);
      usesResponses = true;
      dialect = responses(target);
      return true;
    },
  };
}
