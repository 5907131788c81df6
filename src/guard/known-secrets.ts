/** A shorter credential could be any word of an output. */
const LONG = 8;
const GRAM = 4;
/** Any run of `LONG` characters holds a whole gram that starts at a multiple of this. */
const STRIDE = LONG - GRAM + 1;
const TABLE_BITS = 20;
/** The runtime looks for up to so many texts, one after another, in less time than the table takes. */
const FEW = 6;

/** Long enough, but also ordinary output: counters and the words of a configuration. */
const ORDINARY =
  /^(?:\d{1,11}|password|administrator|internet|ethernet|interface|security|operator|mikrotik|paloalto|firewall|management)$/i;

const SECRET_POSITION =
  /((?:pass(?:word|wd|phrase)?|secret|token|key|community)\\?["']?(?: ?[:=] ?| (?:[057] )?)\\?["']?|:\/\/[^\s/:@]{0,200}:)([^\s"'\\@]+)/gi;

function hashGram(text: string, at: number): number {
  const gram =
    text.charCodeAt(at) ^
    (text.charCodeAt(at + 1) << 8) ^
    (text.charCodeAt(at + 2) << 16) ^
    (text.charCodeAt(at + 3) << 24);
  return Math.imul(gram, 0x9e3779b1) >>> (32 - TABLE_BITS);
}

function mayHold(text: string, secrets: ReadonlySet<string>, leastLength: number): boolean {
  if (text.length < leastLength) return false;
  if (secrets.size > FEW) return true;
  for (const secret of secrets) if (text.includes(secret)) return true;
  return false;
}

/** The credentials that the server holds. A search takes about the same time however many there are. */
export class KnownSecrets {
  private readonly short = new Set<string>();
  private readonly long = new Set<string>();
  /** Longest first. */
  private readonly lengthsByPrefix = new Map<string, number[]>();
  /** By a gram's hash, one bit for each offset at which some secret has that gram. */
  private readonly offsets = new Uint8Array(1 << TABLE_BITS);

  add(secret: string): void {
    if (secret.trim() === "" || this.long.has(secret)) return;
    if (secret.length < LONG || ORDINARY.test(secret)) {
      this.short.add(secret);
      return;
    }
    const inJson = JSON.stringify(secret).slice(1, -1);
    for (const form of new Set([secret, inJson, encodeURIComponent(secret.toWellFormed())])) this.addLong(form);
  }

  replace(text: string, mask: (secret: string) => string): string {
    const masked = mayHold(text, this.long, LONG) ? this.replaceLong(text, mask) : text;
    return mayHold(masked, this.short, 1) ? this.replaceShort(masked, mask) : masked;
  }

  private addLong(secret: string): void {
    this.long.add(secret);
    const prefix = secret.slice(0, LONG);
    const lengths = new Set(this.lengthsByPrefix.get(prefix)).add(secret.length);
    this.lengthsByPrefix.set(
      prefix,
      [...lengths].sort((a, b) => b - a),
    );
    for (let offset = 0; offset < STRIDE; offset++) {
      const slot = hashGram(secret, offset);
      this.offsets[slot] = (this.offsets[slot] ?? 0) | (1 << offset);
    }
  }

  private replaceLong(text: string, mask: (secret: string) => string): string {
    const { offsets } = this;
    let result = "";
    let copied = 0;
    for (let at = 0; at + GRAM <= text.length; at += STRIDE) {
      const candidates = offsets[hashGram(text, at)];
      if (!candidates) continue;
      for (let offset = Math.min(at, STRIDE - 1); offset >= 0; offset--) {
        const start = at - offset;
        const secret = candidates & (1 << offset) ? this.secretAt(text, start) : undefined;
        if (!secret || start + secret.length <= copied) continue;
        result +=
          text.slice(copied, Math.max(start, copied)) +
          mask(text.slice(Math.max(start, copied), start + secret.length));
        copied = start + secret.length;
      }
    }
    return copied === 0 ? text : result + text.slice(copied);
  }

  private secretAt(text: string, start: number): string | undefined {
    return this.lengthsByPrefix
      .get(text.slice(start, start + LONG))
      ?.map((length) => text.slice(start, start + length))
      .find((candidate) => this.long.has(candidate));
  }

  private replaceShort(text: string, mask: (secret: string) => string): string {
    return text.replace(SECRET_POSITION, (whole, lead: string, word: string) => {
      const secret = [word, word.replace(/[.,;:)&].*$/, "")].find((candidate) => this.short.has(candidate));
      return secret ? lead + mask(secret) + word.slice(secret.length) : whole;
    });
  }
}
