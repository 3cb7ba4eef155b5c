import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Hold } from '../../../core/evidence.ts';
import { phrase, t } from '../../../core/i18n/index.ts';
import type { ProjectSettings } from '../../../core/project-settings.ts';
import { PIN_FILES } from '../toolchain/pins.ts';
import { changesCheckSettings, isCheckScript } from './check-settings.ts';
import type { FileChange } from './file-change.ts';

const LINK = '120000';
const CHECKS = phrase('{{path}} decides what set-up, lint or the tests do.');

/** As in `.gitignore`: a name matches at any depth, and a folder covers what is in it. A Mac ignores case. */
function matcher(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns.flatMap((pattern) => {
    const trimmed = pattern.replace(/\/+$/, '');
    const glob = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
    return glob ? [glob, `${glob}/**`] : [];
  });
  const isMatch = picomatch(globs, { dot: true, nocase: true, nonegate: true });
  return (path) => isMatch(path);
}

const ALWAYS = [
  {
    reason: phrase('{{path}} is part of the project’s CI or review rules.'),
    covers: matcher([
      '{.gitlab-ci*,*.gitlab-ci.y*ml,.gitlab,.github,.gitea,.forgejo,.circleci,.buildkite,.ci,.woodpecker*}',
      '{.travis.yml,.drone.yml,Jenkinsfile*,azure-pipelines*,bitbucket-pipelines.yml,*appveyor.yml}',
      '{cloudbuild.y*ml,buildspec.y*ml,.cirrus.yml,.teamcity,CODEOWNERS}',
      'ci/**/*.{yml,yaml,sh}',
    ]),
  },
  {
    reason: phrase('{{path}} can run commands on the computer of whoever checks it out.'),
    covers: matcher([
      '{.husky,.githooks,.git-hooks,.hooks,.lefthook,*lefthook*.y*ml,.pre-commit-config.y*ml,.overcommit.yml}',
      '{.lintstagedrc*,lint-staged.config.*,.envrc,.vscode,.idea,.devcontainer}',
    ]),
  },
  {
    reason: phrase('{{path}} instructs or configures agents.'),
    covers: matcher([
      '{.claude,.codex,.agents,.gemini,.cursor,.cursorrules,.windsurfrules,.loop,.mcp.json}',
      '{CLAUDE,AGENTS,GEMINI}{,.local,.override}.md',
    ]),
  },
  {
    reason: phrase('{{path}} changes what git fetches or shows.'),
    covers: matcher(['{.gitmodules,.gitattributes,.lfsconfig}']),
  },
  {
    reason: CHECKS,
    covers: matcher([
      '{jest,vitest,playwright,cypress,ava,wdio,eslint,prettier,stylelint,oxlint}.{config,conf,workspace,setup}.*',
      '{.mocharc*,karma.conf.*,.nycrc*,.c8rc*,.eslintrc*,.eslintignore,.oxlintrc*,.prettierrc*,.prettierignore}',
      '{.stylelintrc*,biome.json*,tsconfig*.json,deno.json*,bunfig.toml,turbo.json,nx.json}',
      '{pytest.ini,pytest.toml,tox.ini,noxfile.py,.coveragerc,*ruff.toml,.flake8,*mypy.ini,*pylintrc,pyrightconfig.json}',
      '{.golangci.*,*clippy.toml,*rustfmt.toml,nextest.toml,.rspec,.rubocop*.yml,phpunit.xml*,phpstan.neon*,.swiftlint.yml}',
      '{Makefile,GNUmakefile,*.mk,justfile,Taskfile.y*ml,Rakefile,gradlew,mvnw,.mvn,gradle-wrapper.*}',
      '{.npmrc,.yarnrc*,.pnpmfile.*,pip.conf,uv.toml,.cargo,.bundle,node_modules}',
      '.yarn/{releases,plugins}',
      // Python would load these in place of the real runner, or before it.
      './{pytest,unittest,sitecustomize,usercustomize}{,.py}',
      ...PIN_FILES.filter((file) => file !== 'package.json'),
    ]),
  },
];

export function protectedPaths(changes: readonly FileChange[], settings: ProjectSettings): Hold[] {
  const rules = [
    {
      reason: phrase('{{path}} is one of the project’s protected paths.'),
      covers: matcher(settings.protectedPaths),
    },
    ...ALWAYS,
    { reason: CHECKS, covers: (path: string) => isCheckScript(path, settings) },
  ];

  function objection(change: FileChange): string | undefined {
    for (const path of [change.path, change.previousPath]) {
      const rule = rules.find(({ covers }) => covers(path));
      if (rule) return t(rule.reason, { path });
    }
    const { path } = change;
    if (changesCheckSettings(change)) return t(CHECKS, { path });
    return leadsOut(change)
      ? t('{{path}} is a link that leads out of the project’s files.', { path })
      : undefined;
  }

  return changes.flatMap((change) => {
    const message = objection(change);
    return message ? [{ kind: 'protected-path', message }] : [];
  });
}

function leadsOut({ mode, path, after: target }: FileChange): boolean {
  if (mode !== LINK) return false;
  // A `..` after a name could climb out through another link.
  const climbsLate = target.replace(/^(?:\.\.?\/)+/, '').includes('/..');
  const lands = posix.join(posix.dirname(path), target);
  return posix.isAbsolute(target) || climbsLate || /^\.\.(?:\/|$)|(?:^|\/)\.git(?:\/|$)/i.test(lands);
}
