import { z } from 'zod';
import type { IssueRef, IssueTracker } from '../../core/capabilities/issues.ts';
import { createTransport } from '../http/transport.ts';
import { downloadImage, gatherImages } from '../images.ts';
import { isUpload } from './addresses.ts';
import { findRepository } from './repositories.ts';
import { PAGE, type Session } from './session.ts';

const UPLOAD_ID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/;
const Rendered = z.object({ body_html: z.string().nullish() });

/** An attachment's own address wants a browser's session. The rendered issue has a signed one that wants nothing. */
export function readImages(
  session: Session,
  ref: IssueRef,
  texts: readonly string[],
): ReturnType<IssueTracker['images']> {
  let signed: URL[] | undefined;
  return gatherImages(texts, async (address) => {
    const [id] = UPLOAD_ID.exec(address) ?? [];
    if (!id) return undefined;
    signed ??= await signedUploads(session, ref);
    const source = signed.find(({ pathname }) => pathname.includes(id));
    return source && download(session, source);
  });
}

async function signedUploads(session: Session, { project, issue }: IssueRef): Promise<URL[]> {
  const { api, read } = session;
  const { at } = await findRepository(session, project);
  const asHtml = { ...at, issue_number: Number(issue), mediaType: { format: 'html' } };
  const texts = [
    await read(Rendered, api.issues.get(asHtml)),
    ...(await read(Rendered.array(), api.issues.listComments({ ...asHtml, ...PAGE }))),
  ];
  return texts
    .flatMap(({ body_html: html }) => [...(html ?? '').matchAll(/<img\s(?:[^<>]{0,1000}?\s)?src="([^"]+)"/g)])
    .flatMap(([, source = '']) => URL.parse(source.replaceAll('&amp;', '&')) ?? [])
    .filter((url) => isUpload(session.web, url));
}

function download({ context, certificate }: Session, source: URL): Promise<Buffer | undefined> {
  const store = createTransport(
    { ...context, routes: [{ method: 'GET', path: source.pathname, access: 'read' }] },
    { base: source.origin, certificate },
  );
  return downloadImage(store, source.href);
}
