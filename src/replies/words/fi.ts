import { beginning, form, type Language, phrases } from './language.js'

const PASSIVE = '(?<verb>[^ ]{2,}t[uy])'
const ADVERBS = '(?:(?:nyt|jo|juuri|myös|[^ ]+sti) ){0,3}'

export const fi: Language = {
  common: phrases(
    'on|ja|ei|olen|nyt|se|että|jos|kun|*(?:[äö]|aa|ii|uu)*|*(?:[aeiu]si|ttu|uin|asin|ulle)|valmis|tehty|onnistui',
    'g'
  ),
  forms: [
    form('own', `(?:olen|olemme) ${ADVERBS}(?<verb>[^ ]+(?:[nls][uy]t|[nls]eet))`),
    // The past tense, "peruin", and not the conditional "peruisin" or a noun such as "maksuihin".
    form('own', '(?<verb>[^ ]+(?<!i|h|is|[kms]a|mm)(?:in|imme))', true),
    form(
      'own',
      `onnistui|meni läpi|(?:astui|astunut) voimaan|on nyt ${PASSIVE}|(?<=^ |, |on |on nyt )(?:valmista?|tehty|hoidettu)(?= $| ,)`
    ),
    form('own', `${PASSIVE} onnistuneesti`),
    form('own', '(?:sain|saimme) (?<verb>[^ ]+t[uy][aä])'),
    form('event', `(?:on|ovat|olet) ${ADVERBS}${PASSIVE}`),
    form('event', '(?<verb>[^ ]+(?<!kort|ket)tiin)', true),
    form('state', `(?:on|ovat|olet) nyt(?! valmi| mahdollis)|(?<=^ (?:[^ ]+ ){0,4})${PASSIVE}(?= $| ,)`, true)
  ],
  deeds: {
    escalate: beginning('asiakaspalvel|henkilökun|työntekij'),
    cancel: beginning('peru(?!st)|irtisano|lopet|sul[jk]e|suljin'),
    refund: beginning('hyvit|raha'),
    return: beginning('palaut'),
    exchange: beginning('vaihto'),
    book: beginning('vara[snt]|varau|vuokra'),
    change: beginning('muut[eiot]|päivit|vaihd|vaihta|siir|korja|korot|aset'),
    add: beginning('lisä[nst]|luo[dtn]|loin'),
    remove: beginning('poist'),
    pay: beginning('maks[aeo]|veloit'),
    buy: beginning('ost[aeio]|tila(?:si|tt|nn)'),
    send: beginning('lähet'),
    block: beginning('est[äeio]|lukit|jäädyt|keskeyt'),
    activate: beginning('aktivo|kytk|uusi[nt]|ava[stn]'),
    enrol: beginning('ilmoit|rekisterö|liit'),
    finish: beginning('teh[dnt]|tei[nm]|hoi[dt]|suorit|käsitel|tallen|toteut|lait[aeot]'),
    confirm: beginning('vahvist'),
    start: beginning('kirja[snt]|välit|aloit|käynnist|jät[eit]')
  },
  idle: beginning(
    'tarkist|katso|löy[dst]|ha[ek]|etsi|valmistel|laati|laadi|luonnostel|ko[ok][ons]|täyt|yrit|saa|vastaanot|ymmär|laske'
  ),
  denial: phrases('ei|en|emme|et|eivät|eikä|enkä|ettei'),
  supposition: phrases('jos|kun|kunhan|kunnes|mikäli|jotta|ennen|jälkeen|koska|joka|jotka|niin|onko|yleensä'),
  waiting: phrases(
    'vielä|vasta|odot*|luonno*|ehdotu*|*ttavaksi|*ttavaksesi|valmiiksi|valmiina|kunhan|kun (?:olet )?(?:vahvist*|hyväksy*|pain*)'
  ),
  admission: phrases(
    'vahvista*|vahvistuk*|vahvistust*|hyväksy|hyväksyt|hyväksyä|hyväksyn*|paina*|painik*|hyväksymä*|hyväksymi*|tarkista*|napaut*|klikkaa*|kesken|käsittelyssä'
  ),
  regret: phrases('epäonnistui|valitettavasti|pahoittel*'),
  history: phrases('jo|aiemmin|aikaisemmin|eilen|viime|sitten')
}
