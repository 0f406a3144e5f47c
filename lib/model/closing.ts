import type { SessionRun } from './session.ts';

const CLOSING_WORDS = new Set(
  `ok okay k kk alright right fine sure well oh ah hm hmm ugh no nope nah not now really then anyway anyways though so
  thanks thank thx ty you u very much a lot for trying your the help time cheers bye goodbye good day night have nice
  see later that's thats that is it all be will nothing else never mind nevermind forget got i understand understood
  worries problem appreciate appreciated perfect sounds it's its no matter fair enough makes sense noted gotcha awesome
  too bad shame pity what great cool danke schön tschüss trotzdem merci au revoir d'accord tant pis gracias vale adiós
  obrigado obrigada grazie ciao 好的 谢谢 再见 算了 ありがとう ありがとうございます わかりました`.split(/\s+/),
);
/** What the user gives thanks for, or means to do by themselves, asks nothing of the agent. */
const ASIDE =
  /\bfor (?:\w+ing|the|your|all)\b[^.!,]*|\b(?:i'll|i will|i guess|i can just) (?!take|have|need|want|go with)[^.!,]*/g;
const MAX_LENGTH = 100;

/** Whether a user's message only ends the conversation, as "ok thanks" does. */
export function isClosing(message: string): boolean {
  if (message.length > MAX_LENGTH || /[?？]/.test(message)) return false;
  const words =
    message
      .toLowerCase()
      .replaceAll('’', "'")
      .replace(ASIDE, '')
      .match(/[\p{L}\p{N}']+/gu) ?? [];
  return words.every((word) => CLOSING_WORDS.has(word));
}

/** The user takes their leave, and the agent does no more than reply. */
export function onlyCloses({ question, turns }: SessionRun): boolean {
  const said = question ?? turns[0]?.input;
  return said !== undefined && turns.every(({ calls }) => calls.length === 0) && isClosing(said);
}
