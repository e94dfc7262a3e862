"""A process that evaluates one script in QuickJS, which has no files and no network.

A process, because a script that loops cannot be interrupted on a thread. It speaks lines of JSON:
the first one in is the script, each one out is a request or the end, and each later one in is a
reply. The engine forbids calls into Python under a time limit, so requests wait in a queue.
"""

import json

import quickjs

MEMORY_BYTES = 256 * 1024 * 1024

_WORLD = """
const __outbox = [], __waiting = [];
const __ask = (request) => new Promise((resolve) => {
  __outbox.push({...request, id: __waiting.push(resolve) - 1});
});
const __end = (message) => __outbox.push(message);
globalThis.console = new Proxy({}, {get: () => () => {}});
globalThis.setTimeout = (callback, ms = 0) => { __ask({sleep: Number(ms) || 0}).then(callback); };
globalThis.fetch = async (url, {method = 'GET', headers = {}} = {}) => {
  const texts = Object.entries(headers).map(([name, value]) => [name, String(value)]);
  const request = {url: String(url), method: String(method), headers: texts};
  const {status, text, error} = await __ask(request);
  if (error) throw new Error(error);
  const ok = status >= 200 && status < 300;
  return {ok, status, text: async () => text, json: async () => JSON.parse(text)};
};
"""


def main() -> None:
    script, seconds = json.loads(input())
    context = quickjs.Context()
    context.set_memory_limit(MEMORY_BYTES)
    context.set_time_limit(seconds)
    try:
        context.eval(_WORLD)
        reply = context.eval(
            "(line) => { const said = JSON.parse(line); __waiting[said.id](said); }"
        )
        context.eval(
            f"{script}.then((rows) => __end({{rows}}), (why) => __end({{error: `${{why}}`}}))"
        )
        while True:
            while context.execute_pending_job():
                pass
            for message in json.loads(context.eval("JSON.stringify(__outbox.splice(0))")):
                print(json.dumps(message), flush=True)
            reply(input())
    except quickjs.JSException as error:
        print(json.dumps({"error": str(error)}), flush=True)


if __name__ == "__main__":
    main()
