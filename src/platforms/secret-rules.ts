import type { SecretRules } from "./policy.ts";

const { raw } = String;

/** Every line that a rule can match holds one of these, so the rest of a text is never looked at. */
export const SECRET_HINT =
  /pass|secret|secr?e? |key|communit|syscon|auth|snmp|md5|cipher|psk|token|phash|simple|trap|-pw|pwd|-AQ==|cak |pmk |esp |attribute 2 |com2sec|createUser|model: v|:\/\/|\$\w{1,6}\$|%[#$@^+]%/gi;

export const QUOTED = raw`"[^"\\]{0,4000}(?:\\.[^"\\]{0,4000}){0,200}"`;
export const WORD = raw`(?:${QUOTED}(?![^\s;,])|\S+)`;

/** Where a command starts: on its line, in a diff, after a prompt, or in a log entry. */
export const START = raw`(?:^[-+!<>]?\s{0,80}(?:[-+] {0,40})?|(?:command|cmd|line \d{1,6}) ?[:=] ?|[#|;] {0,8})(?:no |undo |do )?`;

/** Up to `most` words of the same command. */
export const words = (most: number): string => raw`(?:\S{1,200} {1,8}){0,${most}}?`;

/** A rule for the secret that follows `lead`. A space in `lead` stands for a run of them. */
export const after = (lead: string, secret = WORD): string => `(${lead} +)(${secret})`;

/** Words that follow "password" or "key" in a sentence. */
export const PROSE = raw`(?!(?:is|are|was|were|has|have|had|for|of|to|in|on|or|and|not|must|may|can|cannot|will|should|with|from|that|changed|authentication|too|does)(?:[.,:;]| +[a-z'"])|(?:ok|failed|required|rejected|expired|incorrect|mismatch|[:=-]+)(?:[\s.,:;]|$)|["'] *$)`;

/** Forms that mean the same on any system. */
export const COMMON_SECRETS: SecretRules = {
  lines: [
    raw`(://[^\s/:@]{0,200}:)(?!\d+/)([^\s"<]{1,200})(?=@)`,
    raw`()(\$(?:[15689y]|14|2[aby]|sha1|sha512)\$[^\s"'<:;\\]{6,})`,
    raw`(\b(?:password|passwd|passphrase|secret|psk|community string|shared secret|(?:secret|server|pre-?shared) key)(?: \(\w{1,12}\))? {0,40}[:=] {0,40})(?!(?:yes|no|none|enabled|disabled|configured|not|set|true|false)\b|<\w+>)${PROSE}(${WORD})(?=[;,]? *$)`,
    raw`((?:\b|_)(?:password|passwd|passphrase|secret|psk|api_key|secret_key|access_key)=|_token=)(${QUOTED}|[^\s&"']+)`,
    raw`(\bauthorization: (?:bearer|basic|token) )([\w.~+/=-]{8,})`,
  ],
  blocks: [
    // Where the key's first line has no diff marker, a plus at the start of another is part of the key.
    {
      from: raw`-----BEGIN (?<=^(?:[^-+ \n].{0,200})?-----BEGIN )[A-Z0-9 ]{0,20}PRIVATE KEY-----`,
      until: "-----END ",
      secret: raw`(^)(\+[a-z0-9+/=]*)(?=$|\\[nr]|\s)`,
    },
    {
      from: "-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY-----",
      until: raw`(?:^\+)?-----END `,
      secret: raw`(^[-+]?|\\n|[ \t])([a-z0-9+/=]+)(?=$|\\[nr]|\s)`,
    },
  ],
};
