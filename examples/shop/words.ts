import type { Address, SlotId, TIMES, WEEKDAYS } from './db/tables.js'

const en = {
  kettle: 'Camp kettle',
  lamp: 'Head lamp',
  backpack: 'Trail backpack',
  tent: 'Two-person tent',
  item: 'Item',
  fee: 'Cancellation fee',
  released: 'You get back',
  card: 'To card',
  amount: 'Amount',
  from: 'Old address',
  to: 'New address',
  phone: 'Phone',
  time: 'When',
  morning: 'Morning, 9–12',
  afternoon: 'Afternoon, 12–17',
  callback: 'Request a call from us',
  cancelButton: 'Cancel the order',
  addressButton: 'Change the address',
  cancel: (id: string): string => `Cancel order ${id}`,
  address: (id: string): string => `Change the delivery address of order ${id}`,
  refund: (id: string, amount: string): string => `Refund ${amount} for order ${id}`,
  refundButton: (amount: string): string => `Refund ${amount}`,
  closed: 'The order has already been delivered or cancelled.',
  mustBeOpen: 'An order that has been delivered or cancelled cannot be changed.',
  notDelivered: 'Only a delivered order can be refunded.',
  declined: 'The card issuer declined the refund.',
  tooMuch: 'The refunds of an order cannot add up to more than its total.',
  changed: 'The order has changed since.',
  willCall: 'We will call you on the next working day',
  requestNumber: 'Request number',
  days: { mon: 'Monday', tue: 'Tuesday', wed: 'Wednesday', thu: 'Thursday', fri: 'Friday' },
  delivery: 'Delivery',
  oldTime: 'Instead of',
  book: (id: string): string => `Book a delivery time for order ${id}`,
  move: (id: string): string => `Move the delivery of order ${id}`,
  bookButton: 'Book this time',
  moveButton: 'Move to this time',
  booked: (id: string): string => `The delivery of order ${id} is booked`,
  alreadyBooked: 'An order cannot be moved to the delivery time that it already has.',
  mustBeFree: 'A delivery time that has been taken cannot be booked.',
  slotTaken: 'That delivery time has been taken.',
  oldSlotTaken: 'The earlier delivery time has been taken.',
  label: (id: string): string => `Get a return label for order ${id}`,
  labelButton: 'Order the label',
  labelReady: (id: string): string => `The return label for order ${id} is ready`,
  returnCode: 'Return code',
  notReturnable: 'Only a delivered order can be returned.',
  hasLabel: 'An order can have only one return label.'
}

const fi: typeof en = {
  kettle: 'Retkipannu',
  lamp: 'Otsalamppu',
  backpack: 'Vaellusreppu',
  tent: 'Kahden hengen teltta',
  item: 'Tuote',
  fee: 'Peruutusmaksu',
  released: 'Saat takaisin',
  card: 'Kortille',
  amount: 'Summa',
  from: 'Vanha osoite',
  to: 'Uusi osoite',
  phone: 'Puhelin',
  time: 'Ajankohta',
  morning: 'Aamupäivällä klo 9–12',
  afternoon: 'Iltapäivällä klo 12–17',
  callback: 'Jätä soittopyyntö',
  cancelButton: 'Peruuta tilaus',
  addressButton: 'Vaihda osoite',
  cancel: (id) => `Peruuta tilaus ${id}`,
  address: (id) => `Vaihda tilauksen ${id} toimitusosoite`,
  refund: (id, amount) => `Hyvitä ${amount} tilauksesta ${id}`,
  refundButton: (amount) => `Hyvitä ${amount}`,
  closed: 'Tilaus on jo toimitettu tai peruutettu.',
  mustBeOpen: 'Toimitettua tai peruutettua tilausta ei voi muuttaa.',
  notDelivered: 'Vain toimitetun tilauksen voi hyvittää.',
  declined: 'Kortin myöntäjä hylkäsi hyvityksen.',
  tooMuch: 'Hyvitykset eivät voi yhteensä ylittää tilauksen summaa.',
  changed: 'Tilaus on muuttunut sen jälkeen.',
  willCall: 'Soitamme sinulle seuraavana arkipäivänä',
  requestNumber: 'Pyynnön numero',
  days: { mon: 'Maanantai', tue: 'Tiistai', wed: 'Keskiviikko', thu: 'Torstai', fri: 'Perjantai' },
  delivery: 'Toimitus',
  oldTime: 'Aiempi aika',
  book: (id) => `Varaa toimitusaika tilaukselle ${id}`,
  move: (id) => `Siirrä tilauksen ${id} toimitusta`,
  bookButton: 'Varaa tämä aika',
  moveButton: 'Siirrä tähän aikaan',
  booked: (id) => `Tilauksen ${id} toimitusaika on varattu`,
  alreadyBooked: 'Tilausta ei voi siirtää toimitusaikaan, joka sillä jo on.',
  mustBeFree: 'Jo varattua toimitusaikaa ei voi varata.',
  slotTaken: 'Tämä toimitusaika on jo varattu.',
  oldSlotTaken: 'Aiempi toimitusaika on jo varattu toiselle.',
  label: (id) => `Tilaa palautuskortti tilaukselle ${id}`,
  labelButton: 'Tilaa palautuskortti',
  labelReady: (id) => `Tilauksen ${id} palautuskortti on valmis`,
  returnCode: 'Palautuskoodi',
  notReturnable: 'Vain toimitetun tilauksen voi palauttaa.',
  hasLabel: 'Tilauksella voi olla vain yksi palautuskortti.'
}

const ru: typeof en = {
  kettle: 'Походный чайник',
  lamp: 'Налобный фонарь',
  backpack: 'Туристический рюкзак',
  tent: 'Двухместная палатка',
  item: 'Товар',
  fee: 'Сбор за отмену',
  released: 'К возврату',
  card: 'На карту',
  amount: 'Сумма',
  from: 'Прежний адрес',
  to: 'Новый адрес',
  phone: 'Телефон',
  time: 'Когда',
  morning: 'Утром, 9–12',
  afternoon: 'Днём, 12–17',
  callback: 'Заказать звонок',
  cancelButton: 'Отменить заказ',
  addressButton: 'Изменить адрес',
  cancel: (id) => `Отменить заказ ${id}`,
  address: (id) => `Изменить адрес доставки заказа ${id}`,
  refund: (id, amount) => `Вернуть ${amount} по заказу ${id}`,
  refundButton: (amount) => `Вернуть ${amount}`,
  closed: 'Заказ уже доставлен или отменён.',
  mustBeOpen: 'Доставленный или отменённый заказ изменить нельзя.',
  notDelivered: 'Вернуть деньги можно только за доставленный заказ.',
  declined: 'Банк отклонил возврат.',
  tooMuch: 'Сумма возвратов не может превышать стоимость заказа.',
  changed: 'С тех пор заказ изменился.',
  willCall: 'Мы позвоним вам в следующий рабочий день',
  requestNumber: 'Номер заявки',
  days: { mon: 'Понедельник', tue: 'Вторник', wed: 'Среда', thu: 'Четверг', fri: 'Пятница' },
  delivery: 'Доставка',
  oldTime: 'Прежнее время',
  book: (id) => `Выбрать время доставки заказа ${id}`,
  move: (id) => `Перенести доставку заказа ${id}`,
  bookButton: 'Выбрать это время',
  moveButton: 'Перенести на это время',
  booked: (id) => `Доставка заказа ${id} назначена`,
  alreadyBooked: 'Нельзя перенести доставку на время, на которое она уже назначена.',
  mustBeFree: 'Занятое время доставки выбрать нельзя.',
  slotTaken: 'Это время доставки уже занято.',
  oldSlotTaken: 'Прежнее время доставки уже занято.',
  label: (id) => `Получить этикетку для возврата заказа ${id}`,
  labelButton: 'Заказать этикетку',
  labelReady: (id) => `Этикетка для возврата заказа ${id} готова`,
  returnCode: 'Код возврата',
  notReturnable: 'Вернуть можно только доставленный заказ.',
  hasLabel: 'У заказа может быть только одна этикетка для возврата.'
}

export function languageOf(locale: string): 'en' | 'fi' | 'ru' {
  const { language } = new Intl.Locale(locale)
  return language === 'fi' || language === 'ru' ? language : 'en'
}

export const words = (locale: string): typeof en => ({ en, fi, ru })[languageOf(locale)]

type Sentence = { [Key in keyof typeof en]: (typeof en)[Key] extends string ? Key : never }[keyof typeof en]

/** For the text of a rule that customers read. */
export const inEachLanguage = (key: Sentence): Record<string, string> => ({ en: en[key], fi: fi[key], ru: ru[key] })

export function slotName(id: SlotId, locale: string): string {
  const [day, time] = id.split('-') as [(typeof WEEKDAYS)[number], (typeof TIMES)[number]]
  return `${words(locale).days[day]} ${time === 'morning' ? '9–12' : '12–17'}`
}

export const euros = (cents: number, locale: string): string =>
  new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' }).format(cents / 100)

export const oneLine = ({ street, postalCode, city }: Address): string => `${street}, ${postalCode} ${city}`
