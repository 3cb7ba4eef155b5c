import { serveOnLoopback } from '../stand-ins/loopback.ts';

/** What the site has published, by the last part of each address. */
const NEWS = {
  release: ['Tally 3.0 is out', 'Tally 3.0 adds currencies and drops the old file format.'],
  price: ['Tally’s team plan rises to €9', 'The team plan costs €9 a month from April, up from €7.'],
  audit: ['An audit finds two flaws in Tally', 'Both flaws are in the importer, and 3.0 fixes them.'],
};

export function partOf({ prompt }, what) {
  const [, text] = new RegExp(` what="${what}">\\n([^]*?)\\n</data-`).exec(prompt) ?? [];
  return text && JSON.parse(text);
}

/**
 * A news site on loopback, and a model that researches it. The first round finds the release and invents a
 * link. The check asks for the price, which the second round finds. About a roadmap, it is never content.
 */
export async function startNewsroom() {
  const site = await serveOnLoopback(({ url }) => {
    const story = NEWS[url.pathname.slice(1)];
    const headers = { 'content-type': 'text/html; charset=utf-8' };
    return story ? { status: 200, headers, body: `<main><p>${story[1]}</p></main>` } : { status: 404 };
  });
  const find = (query) =>
    Object.entries(NEWS)
      .filter(([name]) => query.includes(name))
      .map(([name, [title, content]]) => ({ title, content, url: `${site.origin}/${name}` }));
  const claimsOf = (hits) => hits.map(({ title, url }) => ({ claim: title, urls: [url] }));
  const invented = { claim: 'Tally has been sold', urls: [`${site.origin}/invented`] };

  function script(call) {
    const subject = JSON.stringify(partOf(call, 'topic') ?? partOf(call, 'question'));
    if (subject.includes('forever')) return { hang: true };
    const opening = subject.includes('Tally') ? ['tally release'] : ['storm warnings'];
    const step = (words) => call.instructions.includes(words);

    if (step('short queries')) return { answer: { queries: opening } };
    if (step('Read the search results'))
      return { answer: { findings: [...claimsOf(partOf(call, 'search results')), invented] } };
    if (step('Search the web.')) {
      const searches = (partOf(call, 'queries to make') ?? opening).map((query) => ({
        query,
        found: find(query),
      }));
      const claims = claimsOf(searches.flatMap(({ found }) => found));
      // Only beside news, since a topic with nothing but made-up links is not a quiet one.
      const hasNews = claims.length > 0 && !partOf(call, 'recent headlines')?.length;
      const findings = hasNews ? [...claims, invented] : claims;
      return { searches, answer: { findings, searchFailed: false } };
    }
    if (step('Someone else made')) {
      const wanted = subject.includes('roadmap') ? ['price', 'audit', 'roadmap'] : ['price'];
      const made = partOf(call, 'queries already made').join();
      const gaps = wanted.filter((name) => !made.includes(name)).slice(0, 1);
      return {
        answer: {
          gaps: gaps.map((name) => ({ missing: `The ${name} for next year`, query: `tally ${name}` })),
        },
      };
    }
    const stories = partOf(call, 'findings').map(({ claim, sources }) => ({
      headline: claim,
      text: partOf(call, 'sources')[sources[0] - 1].excerpt,
      sources,
    }));
    return { answer: { stories } };
  }
  return { site, find, script, privateHosts: [new URL(site.origin).host] };
}
