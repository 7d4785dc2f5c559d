// The settings come from the table in docs/mounting-reference.md. Each token has the shape that its issuer documents.
import { readFileSync } from 'node:fs'
import { transformSync } from 'esbuild'
import Fastify from 'fastify'
import t from 'tap'
import { setUpLogins } from '#dist/plugins/auth/login'
import { seconds, signingKey, startIssuer } from './issuer.js'

const page = readFileSync('docs/mounting-reference.md', 'utf8')
const [, sample] = /```ts\n(import type \{ ClaimNames \}.*?)```/s.exec(page)
const written = await import(`data:text/javascript,${encodeURIComponent(transformSync(sample, { loader: 'ts' }).code)}`)

const keys = { RS256: signingKey('RS256'), ES256: signingKey('ES256') }
const local = await startIssuer(t, ...Object.values(keys))
const now = seconds()
const times = { iat: now, exp: now + 600 }
const uuid = '5f0c9a52-7d1e-4b8a-9c33-2e6f1a0d4b77'

const ISSUERS = {
  Auth0: {
    fill: { DOMAIN: 'shop.eu.auth0.com', API_IDENTIFIER: 'https://api.shop.example' },
    keysAt: 'https://shop.eu.auth0.com/.well-known/jwks.json',
    token: {
      iss: 'https://shop.eu.auth0.com/',
      sub: 'auth0|64f1',
      aud: ['https://api.shop.example', 'https://shop.eu.auth0.com/userinfo'],
      azp: 'spa',
      scope: 'openid profile',
      org_id: 'org_north',
      permissions: ['toolgate:support']
    },
    foreign: { aud: ['https://shop.eu.auth0.com/userinfo'] },
    principal: { userId: 'auth0|64f1', tenantId: 'org_north', roles: ['toolgate:support'] }
  },
  Cognito: {
    fill: { REGION: 'eu-north-1', POOL_ID: 'eu-north-1_Ab3', CLIENT_ID: '4hk2' },
    keysAt: 'https://cognito-idp.eu-north-1.amazonaws.com/eu-north-1_Ab3/.well-known/jwks.json',
    token: {
      iss: 'https://cognito-idp.eu-north-1.amazonaws.com/eu-north-1_Ab3',
      sub: uuid,
      client_id: '4hk2',
      token_use: 'access',
      'cognito:groups': ['toolgate:support'],
      auth_time: now - 30,
      username: 'kim'
    },
    foreign: { client_id: 'other', aud: '4hk2' },
    principal: { userId: uuid, roles: ['toolgate:support'], authTime: now - 30 }
  },
  Clerk: {
    fill: { FRONTEND_API: 'clerk.shop.example', APP_ORIGIN: 'https://shop.example' },
    keysAt: 'https://clerk.shop.example/.well-known/jwks.json',
    token: {
      iss: 'https://clerk.shop.example',
      sub: 'user_2a',
      azp: 'https://shop.example',
      nbf: now + 1,
      sid: 'sess_2b',
      v: 2,
      fva: [7, -1],
      o: { id: 'org_2c', rol: 'support', slg: 'north' }
    },
    foreign: { azp: 'https://other.example' },
    principal: { userId: 'user_2a', tenantId: 'org_2c', roles: ['support', 'toolgate:support'], authTime: now - 420 }
  },
  'Entra ID': {
    fill: { TENANT_ID: uuid, API_CLIENT_ID: '9b1d' },
    keysAt: `https://login.microsoftonline.com/${uuid}/discovery/v2.0/keys`,
    token: {
      iss: `https://login.microsoftonline.com/${uuid}/v2.0`,
      aud: '9b1d',
      azp: 'spa',
      sub: 'pairwise',
      oid: '77e0',
      tid: uuid,
      nbf: now,
      roles: ['toolgate:support'],
      scp: 'access_as_user',
      ver: '2.0'
    },
    foreign: { aud: 'spa' },
    principal: { userId: '77e0', tenantId: uuid, roles: ['toolgate:support'] }
  },
  Keycloak: {
    fill: { HOST: 'id.shop.example', REALM: 'shop', CLIENT_ID: 'web' },
    keysAt: 'https://id.shop.example/realms/shop/protocol/openid-connect/certs',
    token: {
      iss: 'https://id.shop.example/realms/shop',
      sub: uuid,
      aud: 'account',
      azp: 'web',
      typ: 'Bearer',
      auth_time: now - 30,
      realm_access: { roles: ['offline_access', 'toolgate:support'] },
      locale: 'fi'
    },
    foreign: { azp: 'other' },
    principal: { userId: uuid, roles: ['offline_access', 'toolgate:support'], authTime: now - 30, locale: 'fi' }
  },
  Supabase: {
    algorithm: 'ES256',
    fill: { PROJECT_REF: 'abcd' },
    keysAt: 'https://abcd.supabase.co/auth/v1/.well-known/jwks.json',
    token: {
      iss: 'https://abcd.supabase.co/auth/v1',
      sub: uuid,
      aud: 'authenticated',
      role: 'authenticated',
      aal: 'aal1',
      is_anonymous: false,
      amr: [
        { method: 'token_refresh', timestamp: now },
        { method: 'password', timestamp: now - 900 }
      ],
      app_metadata: { provider: 'email', roles: ['vip'] },
      user_metadata: { roles: ['toolgate:admin'] }
    },
    foreign: { is_anonymous: true },
    principal: { userId: uuid, roles: ['vip'], authTime: now - 900 }
  },
  Firebase: {
    fill: { PROJECT_ID: 'shop-1' },
    keysAt: 'https://www.googleapis.com/service_accounts/v1/jwk/securetoken@system.gserviceaccount.com',
    token: {
      iss: 'https://securetoken.google.com/shop-1',
      aud: 'shop-1',
      sub: 'Xy7',
      user_id: 'Xy7',
      auth_time: now - 30,
      firebase: { identities: {}, sign_in_provider: 'password', tenant: 'north-x1' }
    },
    foreign: { firebase: { identities: {}, sign_in_provider: 'anonymous' } },
    principal: { userId: 'Xy7', tenantId: 'north-x1', roles: [], authTime: now - 30 }
  }
}

/** A row's settings, with its capitals filled in. */
function documented(name, fill) {
  const row = page.split('\n').find((line) => line.startsWith(`| ${name} |`))
  const cells = row.split('|').slice(2, -1)
  const [issuer, keysAt, audience, audienceClaim, claims] = cells.map((cell) =>
    /`(.*?)`/.exec(cell)?.[1].replace(/\b[A-Z_]{4,}\b/g, (blank) => fill[blank] ?? blank)
  )
  return {
    jwt: { issuer, audience, audienceClaim, jwksUri: keysAt.replace('ISSUER', issuer) },
    claims: written[claims] ?? JSON.parse(claims.replace(/(\w+): /g, '"$1": ').replaceAll("'", '"'))
  }
}

for (const [name, { algorithm = 'RS256', fill, keysAt, token, foreign, principal }] of Object.entries(ISSUERS)) {
  t.test(name, async (t) => {
    const { jwt, claims } = documented(name, fill)
    t.equal(jwt.jwksUri, keysAt)
    const auth = { jwt: { ...jwt, jwksUri: local.origin + new URL(keysAt).pathname }, claims }
    const logins = await setUpLogins(Fastify(), auth, (error) => t.error(error))
    const read = (changes) =>
      logins.read({ headers: { authorization: `Bearer ${keys[algorithm].sign({ ...token, ...times, ...changes })}` } })
    t.strictSame((await read()).principal, principal)
    for (const changes of [foreign, { iss: 'https://other.example' }, { [jwt.audienceClaim ?? 'aud']: undefined }]) {
      await t.rejects(read(changes), { code: 'unauthenticated' })
    }
  })
}

t.test('Clerk: an ordinary member is not staff, and a user outside any organization has no role', async (t) => {
  t.strictSame(written.clerk.roles({ o: { id: 'org_2c', rol: 'admin' } }), ['admin'])
  t.strictSame(written.clerk.roles({}), [])
})
