import type { RedactionType } from './types.js'

const ending = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words.replace(/\s+/g, '|')})$`)

/** Keys that say what their whole value is, in snake case. */
const SENSITIVE_KEYS = {
  SECRET: `password passwd pwd passphrase passcode secret token (?:api|private|access|secret)_?key authorization cookie credentials? pin puk
    cv[vc]2? otp (?:security|verification|door|gate|pin)_?code security_answer пароль salasana passwort kennwort contraseña mot_de_passe lösenord portkod`,
  PHONE: `(?:phone|telephone|mobile|tel|msisdn|телефон|puhelin|telefon|tel[eé]fono|m[oó]vil|téléphone|mobil)(?:_?(?:number|numero|nummer|no))?s?`,
  NATIONAL_ID: `ssn nino national_id tax_id (?:nhs|licen[cs]e|social_security)_(?:number|no) hetu henkilötunnus snils снилс инн steuer_id dni nie nir personnummer`,
  PASSPORT: `(?:passport|паспорт|passi|reisepass|pasaporte|passeport)(?:_?(?:number|no))?`,
  ADDRESS: `street address_?(?:line_?)?\\d (?:shipping|billing|home|delivery|street)_address адрес улица osoite katuosoite stra(?:ss|ß)e anschrift calle rue gata gatuadress`,
  HEALTH: `diagnosis diagnoses allergies medications? диагноз diagnoosi diagnose diagnóstico diagnos`,
  PERSON: `(?:first|last|full|middle|given|family|maiden|customer|holder|sur|fore|passenger|patient|guest|recipient)_?names? cardholder фио фамилия отчество etunimi sukunimi
    vorname nachname apellidos? pr[eé]nom f[oö]rnamn efternamn`,
  BIRTH_DATE: `dob born birth_?(?:date|day) date_?of_?birth рождения syntym[aä]aika syntym[aä]p[aä]iv[aä] geburtsdatum geburtstag geboren nacimiento naissance f[oö]delsedatum f[oö]dd`,
  USERNAME: `user_?name screen_?name nickname gamertag логин k[aä]ytt[aä]j[aä]tunnus benutzername användarnamn`,
  PLATE: `plate (?:licen[cs]e|number)_?plate plate_?(?:number|no) vrm госномер rekisteri rekisterinumero rekisteritunnus kennzeichen matr[ií]cula immatriculation regnr
    registreringsnummer`
} satisfies Partial<Record<RedactionType, string>>
const TYPES_BY_KEY = Object.entries(SENSITIVE_KEYS).map(
  ([type, keys]) => [ending(keys), type as RedactionType] as const
)

/** Keys whose value is a person if it looks like a name, and under which a plain `name` is a person's. */
export const PERSON_KEY =
  ending(`(?:customer|client|user|member|holder|owner|applicant|patient|passenger|travell?er|guest|recipient|sender|payee|payer|beneficiary|driver|contact)s?(?:_?name)?
  (?:person|employee|agent|doctor|clinician|courier|technician|subscriber|tenant|student|insured|depend[ae]nt|adult|infant|spouse|parent|guardian|attendee|buyer|author|assignee|witness|engineer|advis[eo]r|proxy|carer|nurse|vet|renter|resident|policyholder|caller|neighbou?r)s?(?:_?name)?
  child children people profile account pax by first last given family middle display_?name имя гость курьер врач абонент клиент владелец получатель пассажир пациент собственник водитель asiakas haltija omistaja
  vastaanottaja potilas matkustaja tilaaja kunde inhaber halter empf(?:ä|ae)nger gast bei cliente titular pasajero paciente destinatario titulaire assur[eé] passager destinataire kund mottagare
  [aä]gare resen[aä]r`)

export const NAME_KEY = ending('name names nimi nombre nom namn')

/** Keys whose value is a thing, even if it is named after a person. */
export const THING_KEY =
  ending(`(?:product|item|brand|model|make|merchant|shop|store|branch|hotel|site|venue|location|station|airport|airline|carrier|company|vendor|plan|title|event|car|vehicle)s?(?:_?name)?
  (?:room|ship|city|town|state|country|origin|destination|colou?r|service|restaurant|variant|appliance|device|book|film|movie|artist|show|course|route|fund|insurer|bank|breed)s?(?:_?name)?
  товар тариф город отель магазин модель авто название tuote kaupunki hotelli kauppa malli auto artikel produkt ort filiale modell ger(?:ä|ae)t fahrzeug producto art[ií]culo ciudad tienda
  modelo marca comercio produit article ville magasin mod[eè]le marque appareil h[oô]tel vara butik hotell stad`)

/** Keys whose value is an address if it looks like one. */
export const ADDRESS_KEY = ending(
  'address addr premises adresse? direcci[oó]n domicilio line_?[12] (?:ship|bill|deliver|delivered)_to'
)

export const POSTCODE_KEY = ending(
  `zip zip_?code post_?code postal_?code индекс postinumero plz postleitzahl c[oó]digo_postal cp code_postal postnr postnummer`
)

export const snakeCase = (key: string): string =>
  key
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[ .-]/g, '_')
    .toLowerCase()

export function typeOfKey(key: string): RedactionType | undefined {
  const snake = snakeCase(key)
  return TYPES_BY_KEY.find(([pattern]) => pattern.test(snake))?.[1]
}
