import { createHash, timingSafeEqual } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { Refusal } from './problems.ts';

const COOKIE = 'segue-token';

/** Whether a host name or address can only mean this machine. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

function matches(given: string | undefined, token: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return given !== undefined && timingSafeEqual(digest(given), digest(token));
}

/** Another site's page may link to the editor, and nothing more. */
function comesFromElsewhere({ req }: Context): boolean {
  const origin = req.header('Origin');
  if (origin) return !URL.canParse(origin) || new URL(origin).host !== req.header('Host');
  return req.path !== '/' && !['same-origin', 'none', undefined].includes(req.header('Sec-Fetch-Site'));
}

/** Keeps out other sites' pages and, where there is a token, everyone who lacks it. */
export function guard(token: string | undefined): MiddlewareHandler {
  return async (context, next) => {
    const { req } = context;
    // A foreign name that resolves to this machine is how a web page gets round the same-origin rule.
    if (!token && !isLoopback(new URL(req.url).hostname)) {
      throw new Refusal(
        403,
        'foreign-host',
        'This server answers only as localhost; set a token for other names.',
      );
    }
    if (comesFromElsewhere(context)) {
      throw new Refusal(403, 'foreign-origin', "This server doesn't answer other sites' pages.");
    }
    if (!token || req.path === '/health') return next();

    if (req.path === '/' && matches(req.query('token'), token)) {
      setCookie(context, COOKIE, token, { httpOnly: true, sameSite: 'Lax' });
      const { searchParams } = new URL(req.url);
      searchParams.delete('token');
      return context.redirect(`./?${searchParams}`);
    }
    const bearer = /^Bearer (.+)$/i.exec(req.header('Authorization') ?? '')?.[1];
    if (matches(bearer ?? getCookie(context, COOKIE), token)) return next();
    throw new Refusal(401, 'token', 'The token is missing or wrong; send "Authorization: Bearer TOKEN".');
  };
}
