// What became of an action, in the customer's words, for when no model can say it.
import { languageOf } from '../words.js'

const en = {
  succeeded: 'Done.',
  undone: 'Undone.',
  needs_approval: 'Waiting for our staff’s approval. Nothing has happened yet.',
  accepted: 'Under way, and not done yet.',
  unknown: 'We do not know yet whether this worked, and are checking. Please do not repeat it.',
  failed: 'This failed, and nothing changed.',
  declined: 'You declined this, and nothing changed.',
  rejected: 'Our staff rejected this, and nothing changed.',
  expired: 'This expired, and nothing changed.',
  superseded: 'A newer request replaced this.',
  stale: 'The details changed first, so this was not done.',
  denied: 'This was not allowed, and nothing changed.',
  skipped: 'This was not done, because a request confirmed with it did not go through.',
  needs_confirmation: 'This was not done, and waits for your confirmation again.',
  undoOpen: 'We do not know yet whether undoing this worked.',
  undoFailed: 'This could not be undone, so it still stands.'
}

const fi: typeof en = {
  succeeded: 'Tehty.',
  undone: 'Kumottu.',
  needs_approval: 'Odottaa henkilökunnan hyväksyntää. Mitään ei ole vielä tehty.',
  accepted: 'Käsittelyssä, ei vielä valmis.',
  unknown: 'Emme vielä tiedä, onnistuiko tämä. Selvitämme asiaa, joten älä toista pyyntöä.',
  failed: 'Tämä epäonnistui, eikä mikään muuttunut.',
  declined: 'Hylkäsit tämän, eikä mikään muuttunut.',
  rejected: 'Henkilökunta hylkäsi tämän, eikä mikään muuttunut.',
  expired: 'Pyyntö vanheni, eikä mikään muuttunut.',
  superseded: 'Uudempi pyyntö korvasi tämän.',
  stale: 'Tiedot ehtivät muuttua, joten tätä ei tehty.',
  denied: 'Tätä ei sallittu, eikä mikään muuttunut.',
  skipped: 'Tätä ei tehty, koska sen kanssa vahvistettu pyyntö ei toteutunut.',
  needs_confirmation: 'Tätä ei tehty, ja se odottaa taas vahvistustasi.',
  undoOpen: 'Emme vielä tiedä, onnistuiko kumoaminen.',
  undoFailed: 'Kumoaminen ei onnistunut, joten tämä on yhä voimassa.'
}

const ru: typeof en = {
  succeeded: 'Выполнено.',
  undone: 'Действие отменено.',
  needs_approval: 'Ждёт одобрения сотрудника. Пока ничего не сделано.',
  accepted: 'Выполняется, но ещё не готово.',
  unknown: 'Мы пока не знаем, получилось ли это, и проверяем. Пожалуйста, не повторяйте запрос.',
  failed: 'Не получилось, ничего не изменилось.',
  declined: 'Вы отказались, ничего не изменилось.',
  rejected: 'Сотрудник отклонил запрос, ничего не изменилось.',
  expired: 'Срок истёк, ничего не изменилось.',
  superseded: 'Этот запрос заменён более новым.',
  stale: 'Данные успели измениться, поэтому это не выполнено.',
  denied: 'Это не разрешено, ничего не изменилось.',
  skipped: 'Это не выполнено: не прошёл запрос, подтверждённый вместе с этим.',
  needs_confirmation: 'Это не выполнено и снова ждёт вашего подтверждения.',
  undoOpen: 'Мы пока не знаем, удалось ли отменить действие.',
  undoFailed: 'Отменить не удалось, действие остаётся в силе.'
}

function keyOf(status: string): string {
  if (!status.startsWith('undo_')) return status
  return status === 'undo_unknown' || status === 'undo_accepted' ? 'undoOpen' : 'undoFailed'
}

/** A sentence for each action in one of the gate's updates, whose lines after the first are JSON records. */
export function inWords(update: string, locale: string): string[] {
  const sentences: Record<string, string> = { en, fi, ru }[languageOf(locale)]
  const records = update.split('\n').filter((line) => line.startsWith('{'))
  return records.flatMap((line) => {
    const { title, status }: { title: string; status: string } = JSON.parse(line)
    const sentence = sentences[keyOf(status)]
    return sentence ? `${title}: ${sentence}` : []
  })
}
