import type { Address } from './store.js'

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
  notDelivered: 'Only a delivered order can be refunded.',
  declined: 'The card issuer declined the refund.',
  tooMuch: (left: string): string => `At most ${left} can still be refunded.`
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
  notDelivered: 'Vain toimitetun tilauksen voi hyvittää.',
  declined: 'Kortin myöntäjä hylkäsi hyvityksen.',
  tooMuch: (left) => `Hyvitettävissä on enää ${left}.`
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
  notDelivered: 'Вернуть деньги можно только за доставленный заказ.',
  declined: 'Банк отклонил возврат.',
  tooMuch: (left) => `Можно вернуть не больше ${left}.`
}

const languages: Record<string, typeof en> = { en, fi, ru }

export const words = (locale: string): typeof en => languages[new Intl.Locale(locale).language] ?? en

export const euros = (cents: number, locale: string): string =>
  new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' }).format(cents / 100)

export const oneLine = ({ street, postalCode, city }: Address): string => `${street}, ${postalCode} ${city}`
