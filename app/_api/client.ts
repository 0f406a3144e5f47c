import { linkedProject, shownProject } from './project.ts';

/** A request that failed. `status` is 0 when the server did not answer. */
class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}

type Params = Record<string, string | number | null | undefined>;

/** Adds the parameters that have a value, and the project, so that a link works in another tab or browser. */
export function withParams(path: string, params: Params): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries<Params[string]>({ ...params, project: linkedProject() })) {
    if (value !== null && value !== undefined && value !== '') search.set(name, String(value));
  }
  const text = search.toString();
  return text ? `${path}?${text}` : path;
}

/** For every address of the API, links and event streams included. */
export function inProject(path: string): string {
  const project = shownProject();
  if (!project || /[?&]project=/.test(path)) return path;
  return `${path}${path.includes('?') ? '&' : '?'}project=${encodeURIComponent(project)}`;
}

export function sessionPath(id: string, rest = ''): string {
  return `/api/sessions/${encodeURIComponent(id)}${rest}`;
}

type ErrorBody = { error?: { message?: string } } | null;

const unanswered = () => new ApiError(0, 'The server did not answer. Check that Turnreel is running.');

const refused = (status: number, body: ErrorBody) =>
  new ApiError(status, body?.error?.message ?? `The server answered ${status}.`);

export function send(
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  path: string,
  json?: object,
): Promise<Response> {
  const headers = json && { 'content-type': 'application/json' };
  return fetchOk(inProject(path), { method, headers, body: JSON.stringify(json) });
}

/** The same request without `?project=`, for routes that belong to no project. */
export async function fetchOk(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(path, init).catch(() => {
    throw unanswered();
  });
  if (response.ok) return response;
  throw refused(response.status, await response.json().catch(() => null));
}

/** Posts a file, telling what share of it has been sent, which `fetch` cannot. */
export function upload<T>(path: string, file: Blob, onProgress: (share: number) => void): Promise<T> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', inProject(path));
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onProgress(total > 0 ? loaded / total : 0);
    request.onerror = () => reject(unanswered());
    request.onload = () => {
      if (request.status === 200 && request.response) resolve(request.response);
      else reject(refused(request.status, request.response));
    };
    request.send(file);
  });
}

export async function get<T>(path: string, params: Params = {}): Promise<T> {
  return (await send('GET', withParams(path, params))).json();
}
