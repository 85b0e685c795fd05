// What the stand-ins for model servers share.

export const answer = (response, status, body) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

export function allowPage(request, response) {
  response.setHeader('access-control-allow-origin', '*');
  response.setHeader('access-control-allow-headers', request.headers['access-control-request-headers'] ?? '');
}

export const inPieces = (text) => text.match(/.{1,9}/gs) ?? [];

/** Streams a chat completion: a string, or a list of [name, input] calls. `id` sets its calls apart from earlier ones. */
export function streamChat(response, reply, { id, first = {}, usage }) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
  const delta = (change, finish_reason = null) => send({ choices: [{ index: 0, delta: change, finish_reason }] });
  delta({ role: 'assistant', ...first });
  if (typeof reply === 'string') for (const content of inPieces(reply)) delta({ content });
  else {
    for (const [index, [name, input]] of reply.entries()) {
      delta({ tool_calls: [{ index, id: `${id}0${index}`, type: 'function', function: { name, arguments: '' } }] });
      for (const piece of inPieces(JSON.stringify(input)))
        delta({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
  }
  delta({}, typeof reply === 'string' ? 'stop' : 'tool_calls');
  if (usage) send({ choices: [], usage });
  response.end('data: [DONE]\n\n');
}
