import { canonicalUrl } from '../../../core/canonical-url.ts';
import { t } from '../../../core/i18n/index.ts';
import { siteOf } from '../../../core/loops/topics.ts';
import { toProblem } from '../../../core/problem.ts';
import { clip } from '../../../core/text/plain.ts';
import { pageText } from '../../runtime/page-text.ts';
import { MOST_CLAIMS, MOST_SOURCES } from './calls.ts';
import type { Finding, Inquiry, Page } from './inquiry.ts';
import type { Haul } from './search.ts';
import { prose } from './words.ts';

const LONGEST_URL = 2000;
const LONGEST_EXCERPT = 2500;
const LARGEST_PAGE = 3 * 2 ** 20;

type Visit = { readonly endedAt: string; readonly text: string } | 'absent' | 'refused' | 'unknown';

interface Vetted {
  readonly findings: Finding[];
  /** How many claims had no source that holds, which is not the same as being old news. */
  readonly unfounded: number;
}

/** Returns the function that keeps, of each round's claims, those with a source that may be cited. */
export function createVetting(inquiry: Inquiry): (haul: Haul) => Promise<Vetted> {
  const { desk } = inquiry;
  const sent = new Set(inquiry.sent.flatMap(({ urls }) => urls));
  const returned = new Map<string, Haul['results'][number]>();
  const admitted = new Map<string, Promise<Page | undefined>>();
  const repeated = new Set<string>();

  function drop(url: string, why: string): undefined {
    desk.record({ type: 'withheld', what: clip(url, 200), why });
  }

  function dropAsSent(cited: string): undefined {
    repeated.add(canonicalUrl(cited));
    return drop(cited, t('It was sent in the last few days.'));
  }

  async function admit(cited: string, hidesResults: boolean): Promise<Page | undefined> {
    if (sent.has(canonicalUrl(cited))) return dropAsSent(cited);
    const result = returned.get(canonicalUrl(cited));
    // The search's own spelling goes out, so the model can add nothing to an address.
    const url = webAddress(result?.url ?? cited);
    if (!url) return drop(cited, t('It is not the address of a web page.'));
    if (!result && !hidesResults) return drop(url, t('No search returned this link.'));

    const visit = await open(inquiry, url);
    const page = typeof visit === 'string' ? undefined : visit;
    if (page && sent.has(canonicalUrl(page.endedAt))) return dropAsSent(url);
    const isPrivate = page !== undefined && isOnPrivateHost(inquiry, page.endedAt);
    if (result) {
      const title = prose(result.title, 200) || siteOf({ url });
      return { url, title, standing: 'searched', excerpt: page?.text || result.snippet || '', isPrivate };
    }
    if (visit === 'absent') return drop(url, t('There is no such page.'));
    if (visit === 'refused') return drop(url, t('It leads to a private address.'));
    // Many sites answer for a page that they do not have by sending the visitor home.
    if (!page || (isHome(page.endedAt) && !isHome(url)))
      return { url, title: siteOf({ url }), standing: 'unverified', excerpt: '' };
    // Later searches are shown this address, and where a private host redirects to is private too.
    const shown = isPrivate ? url : page.endedAt;
    return {
      url: shown,
      title: siteOf({ url: shown }),
      standing: 'confirmed',
      excerpt: page.text,
      isPrivate,
    };
  }

  async function pageFor(url: string, hidesResults: boolean): Promise<Page | undefined> {
    const key = canonicalUrl(url);
    const page = admitted.get(key) ?? admit(url, hidesResults);
    admitted.set(key, page);
    // A later round's search may yet return it.
    if (!(await page) && !returned.has(key)) admitted.delete(key);
    return page;
  }

  return async ({ claims, results, hidesResults }) => {
    for (const result of results) returned.set(canonicalUrl(result.url), result);
    let unfounded = 0;
    const findings = await Promise.all(
      claims.slice(0, MOST_CLAIMS).map(async ({ claim, urls }) => {
        const pages = await Promise.all(urls.slice(0, MOST_SOURCES).map((url) => pageFor(url, hidesResults)));
        if (urls.length === 0) drop(claim, t('It cites no source.'));
        const isOld = urls.some((url) => repeated.has(canonicalUrl(url)));
        if (!isOld && !pages.some(Boolean)) unfounded++;
        return { claim: prose(claim, 1000), pages: [...new Set(pages.filter((page) => page !== undefined))] };
      }),
    );
    return { findings: findings.filter(({ claim, pages }) => claim && pages.length > 0), unfounded };
  };
}

async function open({ web, desk, signal }: Inquiry, url: string): Promise<Visit> {
  try {
    const page = await web.get(url, { maxBytes: LARGEST_PAGE });
    desk.record({ type: 'read', account: t('The web'), what: url });
    if (page.status === 404 || page.status === 410) return 'absent';
    if (page.status >= 300) return 'unknown';
    return { endedAt: page.url, text: await pageText(page, LONGEST_EXCERPT) };
  } catch (error) {
    signal.throwIfAborted();
    return toProblem(error).kind === 'refused' ? 'refused' : 'unknown';
  }
}

function isOnPrivateHost({ privateHosts }: Inquiry, url: string): boolean {
  return privateHosts.some((host) => URL.parse(`http://${host}`)?.hostname === new URL(url).hostname);
}

function webAddress(text: string): string | undefined {
  const url = text.length <= LONGEST_URL ? URL.parse(text.trim()) : null;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url.href : undefined;
}

const isHome = (url: string): boolean => new URL(url).pathname === '/';
