/** The server's answer. A refusal is thrown, in the server's words. */
export async function post(address: string, body: BodyInit, type = "text/plain"): Promise<string> {
  const answer = await fetch(address, { method: "POST", body, headers: { "content-type": type } });
  const text = await answer.text();
  if (!answer.ok) throw new Error(text);
  return text;
}
