import { z } from 'zod';
import { parseJson } from '../../core/json-text.ts';
import type { SuggestedCommands } from '../../core/project-settings.ts';
import type { Repository } from './types.ts';

interface Project {
  has(...paths: string[]): boolean;
  /** The files' texts together. Missing ones are empty. */
  read(...paths: string[]): Promise<string>;
  readonly files: readonly string[];
}

type Suggester = (project: Project) => Promise<Partial<SuggestedCommands> | undefined>;

const PackageJson = z.object({
  scripts: z.record(z.string(), z.string()).catch({}),
  packageManager: z.string().catch(''),
});

const node: Suggester = async ({ has, read }) => {
  const manifest = PackageJson.safeParse(parseJson(await read('package.json'))).data;
  if (!manifest) return undefined;
  const { scripts, packageManager } = manifest;
  const uses = (name: string, ...locks: string[]) =>
    packageManager ? packageManager.startsWith(`${name}@`) : has(...locks);
  let [tool, setup] = ['npm', has('package-lock.json', 'npm-shrinkwrap.json') ? 'npm ci' : 'npm install'];
  const frozen = has('pnpm-lock.yaml', 'bun.lock', 'bun.lockb', 'yarn.lock') ? ' --frozen-lockfile' : '';
  if (uses('pnpm', 'pnpm-lock.yaml')) [tool, setup] = ['pnpm', `pnpm install${frozen}`];
  else if (uses('bun', 'bun.lock', 'bun.lockb')) [tool, setup] = ['bun', `bun install${frozen}`];
  else if (uses('yarn', 'yarn.lock')) {
    const isModern = has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(packageManager);
    [tool, setup] = ['yarn', `yarn install${isModern ? ' --immutable' : frozen}`];
  }
  const linters = ['lint', 'typecheck', 'type-check'].filter((name) => scripts[name]);
  const hasTests = scripts.test && !scripts.test.includes('no test specified');
  // `bun test` would start Bun's own runner instead of the script.
  const test = tool === 'bun' ? 'bun run test' : `${tool} test`;
  return {
    setup,
    lint: linters.map((name) => `${tool} run ${name}`).join(' && '),
    test: hasTests ? test : '',
  };
};

const python: Suggester = async ({ has, read, files }) => {
  const lists = files.filter((path) =>
    /^requirements(?:[-_](?:dev|tests?))?\.txt$|^(?:dev|test)-requirements\.txt$/.test(path),
  );
  if (lists.length === 0 && !has('pyproject.toml', 'setup.py', 'Pipfile')) return undefined;
  const text = await read('pyproject.toml', 'setup.py', 'setup.cfg', 'Pipfile', ...lists);
  const wantsPytest = text.includes('pytest') || has('pytest.ini', 'conftest.py', 'tests/conftest.py');
  const extra = /^\[project\.optional-dependencies\](?:\n(?!\[).*)*?\n(dev|tests?)\s*=/m.exec(
    text.replaceAll('\r', ''),
  )?.[1];

  let [prefix, setup] = ['.venv/bin/', ''];
  if (has('uv.lock'))
    [prefix, setup] = ['uv run --no-sync ', `uv sync --frozen${extra ? ` --extra ${extra}` : ''}`];
  else if (has('poetry.lock') || text.includes('[tool.poetry'))
    [prefix, setup] = ['poetry run ', 'poetry install'];
  else if (has('Pipfile')) [prefix, setup] = ['pipenv run ', 'pipenv install --dev'];
  else {
    const isPackage = has('setup.py') || /^\[(?:project|build-system)\]/m.test(text);
    const own = isPackage ? [extra ? `-e '.[${extra}]'` : '-e .'] : [];
    const packages = [...lists.map((list) => `-r ${list}`), ...own, ...(wantsPytest ? ['pytest'] : [])];
    setup = `python3 -m venv .venv${packages.length > 0 ? ` && .venv/bin/pip install ${packages.join(' ')}` : ''}`;
  }

  let test = '';
  if (wantsPytest) test = `${prefix}python -m pytest`;
  else if (has('manage.py')) test = `${prefix}python manage.py test`;
  else if (files.some((path) => /(?:^|\/)test[^/]*\.py$/.test(path)))
    test = `${prefix}python -m unittest discover`;
  const linter = ['ruff check .', 'flake8 --extend-exclude .venv'].find((command) =>
    text.includes(command.replace(/ .*/, '')),
  );
  return { setup, lint: linter ? prefix + linter : '', test };
};

const ruby: Suggester = async ({ has, read }) => {
  if (!has('Gemfile')) return undefined;
  const gems = await read('Gemfile', 'Gemfile.lock');
  let test = has('Rakefile') ? 'bundle exec rake test' : '';
  if (has('bin/rails')) test = 'bin/rails test';
  if (has('.rspec') || gems.includes('rspec')) test = 'bundle exec rspec';
  return { setup: 'bundle install', lint: gems.includes('rubocop') ? 'bundle exec rubocop' : '', test };
};

// Checks have no registry, and these two tools fetch their test runners late, so set-up runs the tests once.
const maven: Suggester = async ({ has }) => {
  if (!has('pom.xml')) return undefined;
  const tool = has('mvnw') ? './mvnw' : 'mvn';
  return { setup: `${tool} -B test -Dmaven.test.failure.ignore`, test: `${tool} -B -o test` };
};

const gradle: Suggester = async ({ has }) => {
  if (!has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts')) return undefined;
  const tool = `${has('gradlew') ? './gradlew' : 'gradle'} --no-daemon`;
  return { setup: `${tool} testClasses && (${tool} test || true)`, test: `${tool} --offline cleanTest test` };
};

function when(marks: string[], commands: Partial<SuggestedCommands>): Suggester {
  return async ({ has }) => (has(...marks) ? commands : undefined);
}

function targets(tool: string, ...names: string[]): Suggester {
  return async ({ read }) => {
    const text = await read(...names);
    const first = (...wanted: string[]) => {
      const target = wanted.find((name) => new RegExp(`^${name}[ \\t]*:(?!=)`, 'm').test(text));
      return target ? `${tool} ${target}` : '';
    };
    // Not `install`: that usually puts the program on the computer.
    return { setup: first('setup', 'deps', 'bootstrap'), lint: first('lint'), test: first('test', 'check') };
  };
}

/** Back ends come first: they often have a package.json for their assets. */
const LANGUAGES: readonly Suggester[] = [
  when(['go.mod'], { setup: 'go mod download', lint: 'go vet ./...', test: 'go test ./...' }),
  when(['Cargo.toml'], {
    setup: 'cargo fetch',
    lint: 'cargo clippy --offline',
    test: 'cargo test --offline',
  }),
  maven,
  gradle,
  ruby,
  python,
  when(['mix.exs'], {
    setup: 'mix local.hex --force && mix local.rebar --force && mix deps.get',
    test: 'mix test',
  }),
  when(['phpunit.xml', 'phpunit.xml.dist'], { setup: 'composer install', test: 'vendor/bin/phpunit' }),
  node,
  when(['deno.json', 'deno.jsonc'], { setup: 'deno install', lint: 'deno lint', test: 'deno test' }),
  when(['Package.swift'], {
    setup: 'swift package --disable-sandbox resolve',
    test: 'swift test --disable-sandbox',
  }),
  when(['pubspec.yaml'], { setup: 'dart pub get', lint: 'dart analyze', test: 'dart test' }),
  async ({ files }) =>
    files.some((path) => /^[^/]+\.(?:slnx?|csproj)$/.test(path))
      ? { setup: 'dotnet restore', test: 'dotnet test --no-restore' }
      : undefined,
];

const TASK_RUNNERS = [
  targets('make', 'Makefile', 'makefile', 'GNUmakefile'),
  targets('just', 'justfile', 'Justfile'),
];

/** Guesses from the commit's files, running nothing. A command that it cannot tell is empty. */
export async function suggestCommands(
  repository: Pick<Repository, 'files' | 'readFile'>,
  commit: string,
): Promise<SuggestedCommands> {
  const files = await repository.files(commit);
  const present = new Set(files);
  const project: Project = {
    files,
    has: (...paths) => paths.some((path) => present.has(path)),
    async read(...paths) {
      const texts = paths
        .filter((path) => present.has(path))
        .map((path) => repository.readFile(commit, path));
      return (await Promise.all(texts)).join('\n');
    },
  };
  const ask = (suggesters: readonly Suggester[]) =>
    Promise.all(suggesters.map((suggest) => suggest(project)));
  const languages = await ask(LANGUAGES);
  const language = languages.find((commands) => commands?.test) ?? languages.find(Boolean);
  // A project's own targets know more about it than its language's defaults do.
  const sources = [...(await ask(TASK_RUNNERS)), language];
  const pick = (name: keyof SuggestedCommands) => sources.find((commands) => commands?.[name])?.[name] ?? '';
  return { setup: pick('setup'), lint: pick('lint'), test: pick('test') };
}
