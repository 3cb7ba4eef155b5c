import type { Environment } from './basics.ts';

export const PROXY_VARIABLE = /^(?:https?|all|no)_proxy$/i;

const FOR_AGENTS = [
  /^(?:PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LANGUAGE|LC_[A-Z]+)$/,
  PROXY_VARIABLE,
  /^(?:NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR)|(?:CURL|REQUESTS)_CA_BUNDLE|GIT_SSL_CA(?:INFO|PATH))$/,
  /^(?:CLAUDE_CONFIG_DIR|CODEX_HOME|CODEX_CA_CERTIFICATE|XDG_(?:CONFIG|DATA)_HOME)$/,
  // A CLI may be a version manager's shim, which needs to find its own folder.
  /^(?:(?:NVM|FNM|ASDF|SDKMAN)_DIR|(?:ASDF|MISE)_DATA_DIR|(?:VOLTA|PNPM)_HOME)$/,
];

const FOR_LOOP_X = [
  ...FOR_AGENTS,
  /^(?:(?:PYENV|RBENV|NODENV|DOTNET)_ROOT|(?:RUSTUP|CARGO|JAVA)_HOME|GOROOT|DEVELOPER_DIR|UV_PYTHON_INSTALL_DIR)$/,
  // For signing commits.
  /^(?:SSH_AUTH_SOCK|GNUPGHOME)$/,
  // Where the Python edition keeps its files.
  /^LOOP_ENGINEERING_HOME$/,
];

type Variables = Readonly<Record<string, string | undefined>>;

function keep(variables: Variables, allowed: readonly RegExp[]): Environment {
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) =>
      value && allowed.some((pattern) => pattern.test(name)) ? [[name, value]] : [],
    ),
  );
}

/** The part of the owner's shell that Loop X keeps. No key, token or model address is in it. */
export function allowListed(variables: Variables): Environment {
  return keep(variables, FOR_LOOP_X);
}

/** The still smaller part that an agent CLI gets. */
export function allowListedForAgents(variables: Variables): Environment {
  return keep(variables, FOR_AGENTS);
}
