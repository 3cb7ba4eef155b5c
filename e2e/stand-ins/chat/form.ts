import type { Exchange } from '../loopback.ts';

/** The fields of a URL-encoded or multipart body. */
export function formOf({ request, body }: Exchange): Promise<FormData> {
  const headers = { 'content-type': request.headers['content-type'] ?? '' };
  return new Response(new Uint8Array(body), { headers }).formData();
}
