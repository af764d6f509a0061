export interface Args {
  operands: string[];
  /** Each takes the spellings of one option, divided by spaces. */
  has(names: string): boolean;
  values(names: string): string[];
  value(names: string): string | undefined;
}

/**
 * Reads arguments as getopt does. `valued` names the options that take a value, divided by spaces.
 * With `stopsAtOperand`, all from the first operand on is left as it is: it is another command.
 */
export function readArgs(args: string[], valued = "", stopsAtOperand = false): Args {
  const takesValue = new Set(valued.split(" "));
  const options: [name: string, value?: string][] = [];
  let operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string;
    const isOperand = !arg.startsWith("-") || arg === "-";
    if (arg === "--" || (isOperand && stopsAtOperand)) {
      operands = operands.concat(args.slice(isOperand ? at : at + 1));
      break;
    }
    if (isOperand) operands.push(arg);
    else if (takesValue.has(arg)) options.push([arg, args[++at]]);
    else if (arg.startsWith("--")) {
      const equals = arg.indexOf("=");
      options.push(equals < 0 ? [arg] : [arg.slice(0, equals), arg.slice(equals + 1)]);
    } else {
      const letters = [...arg.slice(1, 30)].map((letter) => `-${letter}`);
      const last = letters.findIndex((name) => takesValue.has(name));
      for (const name of last < 0 ? letters : letters.slice(0, last)) options.push([name]);
      if (last >= 0) options.push([letters[last] as string, arg.slice(last + 2) || args[++at]]);
    }
  }
  const named = (names: string) => {
    const spellings = names.split(" ");
    return options.filter(([name]) => spellings.includes(name));
  };
  const values = (names: string) => named(names).flatMap(([, value]) => value ?? []);
  return {
    operands,
    values,
    has: (names) => named(names).length > 0,
    value: (names) => values(names).at(-1),
  };
}
