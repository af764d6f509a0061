// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one.
const COLOUR_CODES = /\x1b\[[\d;]*m/g;
/** Control characters but for tabs and line feeds, and those that reorder the text around them. */
const UNSEEN = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;

/** Somebody's text with each character that would act, or not be seen, as a symbol. */
export const visible = (text: string) =>
  text.replace(UNSEEN, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `\\u{${code.toString(16)}}`;
  });

/** The same for a program's output, less its colours and Windows line ends. */
export const readable = (text: string) =>
  visible(text.replace(COLOUR_CODES, "").replaceAll("\r\n", "\n"));
