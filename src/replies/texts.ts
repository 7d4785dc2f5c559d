// What the gate itself says to a customer, in the card's languages. It imports nothing, so the typed client can use it too.

/** `{}` is the title of the write's preview. */
const en = {
  needs_confirmation: '“{}” has not been done yet. It is waiting for you to confirm it.',
  needs_approval: '“{}” has not been done yet. It is waiting for our staff to approve it.',
  running: '“{}” is under way, and its result is not known yet.',
  unknown: 'We do not know yet whether “{}” went through. We are checking, so please do not ask for it again.',
  failed: '“{}” failed, and was not done.',
  declined: '“{}” was not done, because you declined it.',
  rejected: '“{}” was not done, because our staff did not approve it.',
  expired: '“{}” was not done, because the request expired.',
  superseded: '“{}” was not done, because a newer request replaced it.',
  stale: '“{}” was not done, because the details had changed.',
  denied: '“{}” was not done, because it was not allowed.',
  queued: '“{}” has not been done yet. It is waiting for an earlier change to finish.',
  skipped: '“{}” was not done, because the changes that you confirmed with it did not all go through.',
  withdrawn: '“{}” was not done, because the assistant withdrew it.',
  refused: 'A requested change was not made.',
  /** For a write whose title is not at hand. */
  unsettled: 'The result of a requested change is not known yet. Please do not ask for it again.',
  undoOpen: 'We do not know yet whether “{}” has been undone.',
  undoFailed: '“{}” could not be undone.',
  succeeded: '“{}” has been done.',
  undone: '“{}” has been undone.',
  unverified:
    'We could not check this answer against our records. Please do not take it as proof that anything was done.'
}

export type Texts = typeof en

const fi: Texts = {
  needs_confirmation: 'Pyyntöä ”{}” ei ole vielä toteutettu. Se odottaa vahvistustasi.',
  needs_approval: 'Pyyntöä ”{}” ei ole vielä toteutettu. Se odottaa henkilökuntamme hyväksyntää.',
  running: 'Pyyntö ”{}” on käsittelyssä, eikä sen tulos ole vielä tiedossa.',
  unknown: 'Emme vielä tiedä, toteutuiko pyyntö ”{}”. Selvitämme asiaa, joten älä pyydä sitä uudelleen.',
  failed: 'Pyyntö ”{}” epäonnistui, eikä sitä toteutettu.',
  declined: 'Pyyntöä ”{}” ei toteutettu, koska hylkäsit sen.',
  rejected: 'Pyyntöä ”{}” ei toteutettu, koska henkilökuntamme ei hyväksynyt sitä.',
  expired: 'Pyyntöä ”{}” ei toteutettu, koska se vanheni.',
  superseded: 'Pyyntöä ”{}” ei toteutettu, koska uudempi pyyntö korvasi sen.',
  stale: 'Pyyntöä ”{}” ei toteutettu, koska tiedot olivat muuttuneet.',
  denied: 'Pyyntöä ”{}” ei toteutettu, koska sitä ei sallittu.',
  queued: 'Pyyntöä ”{}” ei ole vielä toteutettu. Se odottaa aiemman muutoksen valmistumista.',
  skipped: 'Pyyntöä ”{}” ei toteutettu, koska kaikki sen kanssa vahvistamasi muutokset eivät onnistuneet.',
  withdrawn: 'Pyyntöä ”{}” ei toteutettu, koska avustaja veti sen pois.',
  refused: 'Pyydettyä muutosta ei tehty.',
  unsettled: 'Pyydetyn muutoksen tulos ei ole vielä tiedossa. Älä pyydä sitä uudelleen.',
  undoOpen: 'Emme vielä tiedä, onko pyyntö ”{}” kumottu.',
  undoFailed: 'Pyyntöä ”{}” ei voitu kumota.',
  succeeded: 'Pyyntö ”{}” on toteutettu.',
  undone: 'Pyyntö ”{}” on kumottu.',
  unverified:
    'Emme voineet tarkistaa tätä vastausta tiedoistamme. Älä luota sen perusteella siihen, että jotakin on tehty.'
}

const ru: Texts = {
  needs_confirmation: 'Запрос «{}» ещё не выполнен. Он ждёт вашего подтверждения.',
  needs_approval: 'Запрос «{}» ещё не выполнен. Он ждёт одобрения сотрудника.',
  running: 'Запрос «{}» выполняется, результат пока неизвестен.',
  unknown: 'Мы пока не знаем, выполнен ли запрос «{}». Мы проверяем, не повторяйте его.',
  failed: 'Запрос «{}» не выполнен из-за ошибки.',
  declined: 'Запрос «{}» не выполнен, потому что вы его отклонили.',
  rejected: 'Запрос «{}» не выполнен, потому что сотрудник его не одобрил.',
  expired: 'Запрос «{}» не выполнен, потому что его время истекло.',
  superseded: 'Запрос «{}» не выполнен, потому что его заменил новый.',
  stale: 'Запрос «{}» не выполнен, потому что условия изменились.',
  denied: 'Запрос «{}» не выполнен, потому что он не разрешён.',
  queued: 'Запрос «{}» ещё не выполнен. Он ждёт завершения предыдущего изменения.',
  skipped: 'Запрос «{}» не выполнен, потому что не все подтверждённые вместе с ним изменения прошли.',
  withdrawn: 'Запрос «{}» не выполнен, потому что ассистент его отозвал.',
  refused: 'Запрошенное изменение не выполнено.',
  unsettled: 'Результат запрошенного изменения пока неизвестен. Не повторяйте запрос.',
  undoOpen: 'Мы пока не знаем, отменено ли действие «{}».',
  undoFailed: 'Действие «{}» не удалось отменить.',
  succeeded: 'Запрос «{}» выполнен.',
  undone: 'Действие «{}» отменено.',
  unverified:
    'Мы не смогли сверить этот ответ с нашими данными. Не считайте его подтверждением того, что что-то сделано.'
}

const LANGUAGES = new Map(Object.entries({ en, fi, ru }))

/** English for any other language, as on the card. */
export const textsFor = (locale: string): Texts => LANGUAGES.get(locale.toLowerCase().split('-')[0] ?? '') ?? en

/** What an adapter shows when the gate cannot be asked. */
export const unverified = (text: string, locale: string): { text: string; notice: string } => ({
  text,
  notice: textsFor(locale).unverified
})
