/** Fragments that, repeated, make a careless pattern backtrack or a detector rescan. */
export const HOSTILE_FRAGMENTS = [
  'deadbeef0123', '1', '1 ', '1-', '1.', '.', 'a@', 'a.', 'a', ' ', '\n', '(1', '+1 ', '0:', 'a@a.', 'a@a.bc ', ' at a dot ',
  '4111 ', '4111111111111111, ', '89031457720, ', '415-555-0132 ', 'DE89 ', 'DE89370400440532013000 ', '010190-123A ', '$1 ',
  'password ', 'password=', 'password-', 'password: a', 'pin 1 ', 'passport 1 ', 'sk-', 'eyJ', 'bearer ', '://a:', '-----BEGIN PRIVATE KEY',
  'A ', 'Aa ', 'aaA', 'Anna ', 'my name is ', '1 Oak St ', 'street ', 'address 1 ', 'apt 1 ', 'ул. ', 'ул а 1 ', 'cancer ', 'diagnosis a ',
  '\u200b', '1\u200b', '１', '\u0000', '\ud800', 'a\u0301', '\ufdfa', '\\u0041', '😀', '[REDACTED:CARD]',
];

export const repeatTo = (fragment, length) => fragment.repeat(Math.ceil(length / fragment.length)).slice(0, length);
