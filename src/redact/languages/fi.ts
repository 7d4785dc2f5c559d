import type { Language } from './language.js'

const CASES = 'n a ä ta tä na nä lle lla llä lta ltä ssa ssä sta stä ksi en an än on in un kin'.split(' ')
const GRADES = new Map(
  'kk:k pp:p tt:t nt:nn lt:ll rt:rr ht:hd nk:ng mp:mm rk:rj t:d p:v k:'
    .split(' ')
    .map((pair) => pair.split(':') as [string, string])
)
const LAST_CONSONANT = /(kk|pp|tt|nt|lt|rt|ht|nk|mp|rk(?=i)|t|p|k)(?=[aeiouyäö]$)/

function inflect(name: string): string[] {
  if (!/^[a-zåäöé]+$/.test(name)) return []
  // Consonants weaken before most endings: Matti, Matin; Lahti, Lahden.
  const weak = name.replace(LAST_CONSONANT, (strong) => GRADES.get(strong) ?? strong)
  const stems = new Set([name, weak, name.replace(/i$/, 'e'), weak.replace(/i$/, 'e')])
  if (/[^aeiouyäö]$/.test(name)) stems.add(`${name}i`).add(name.replace(/s$/, 'kse'))
  // Names in -e have the weak consonant themselves: Säde, Säteen; Aarre, Aarteen.
  if (name.endsWith('e')) stems.add(`${name.replace(/de$/, 'te').replace(/rre$/, 'rte')}e`)
  if (name.endsWith('nen')) stems.add(`${name.slice(0, -3)}se`).add(`${name.slice(0, -3)}s`)
  return [...stems].flatMap((stem) => CASES.map((ending) => stem + ending))
}

function uninflect(word: string): string[] {
  const stem = /^([a-zåäöé]{3,}[aeiouyäö])(?:ll[aäe]|lt[aä]|ss[aä]|st[aä]|ksi|n)$/.exec(word)?.[1]
  if (!stem) return []
  const strong = stem.replace(/(?<=[aeiouyäölnr])[kpt](?=.$)/, '$&$&')
  const inI = [stem.replace(/e$/, 'i'), stem.replace(/ve$/, 'pi').replace(/de$/, 'ti').replace(/je$/, 'ki')]
  return [stem, strong, stem.replace(/i$/, ''), ...inI, stem.replace(/se$/, 'nen'), stem.replace(/kse$/, 's')]
}

export const fi: Language = {
  cues: {
    card: `(|luotto|pankki|maksu)kort(ti|in|il|is)*, visa(ni|n|lla)`,
    account: `tili, tili(n|lle|ni|ltä|lleni), tilinumero*, tilinro, pankkitili*`,
    phone: `puhelin*, puhelime*, puh, gsm, matkapuhelin*, kännyk*, soit*, soita*, tavoit*, tekstar*, tekstiviest*, numeroni, numeroon, numerosta, yhteystie*`,
    nationalId: `hetu*, sotu*, henkilötunnu*, henkilöturvatunnu*, sosiaaliturvatunnu*, ajokort*, henkilökort*, veronumero*, kela kort*`,
    passport: `passi*`,
    reference: `tilau*, viite*, viitte*, lasku*, seuranta*, lähety*, paket*, varau*, tuote*, tuotte*, asiakasnumero*, sopimu*, sarjanumero*, viivakoodi*, lippu*, lipun, kuitti*, kuitin,
      arkistointitunnu*, tapahtuma*, lahjakort*, alennuskoodi*, virhe*, y tunnus, summa*, hinta, saldo*, lento, lennon, tiket*, jäsennumero*, asianumero*, hakemu*`,
    version: `versio*, ohjelmisto*, laiteohjelmisto*, päivity*`,
    password: `salasan*, salalause*, api avain, avain`,
    pin: `tunnuslu*, pin koodi*, pinkoodi*, turvakoodi*, turvaluku, vahvistuskoodi*, varmistuskoodi*, varmennuskoodi*, kertakäyttökoodi*, (ovi|palautus|nouto|avaus|aktivointi|kirjautumis|portti|lokero)koodi*, avainlu*, tarkistenumero*, puk koodi*, takana lukee`,
    code: `koodi, koodin, koodini, koodilla`,
    number: `numero, numeron, nro`,
    address: `(|koti|toimitus|katu|posti|lähi|laskutus)osoit*, asun, asumme, asuu, muutin, muutimme`,
    name: `nimeni, minun nimi, mun nimi, etunim*, sukunim*`,
    person: `(ovessa|summerissa|laatikossa|lapussa) lukee, nimi, nimellä, nimeltä, nimissä, olen, oon, täällä, terveisin, terv, vastaanottaja*, yhteyshenkilö*, matkustaja*`,
    title: `herra, rouva, neiti, tohtori, tri`,
    relative: `vaimo*, mieheni, mies, poika, poikani, tytär, tyttäre*, äiti, äitini, isä, isäni, puoliso*, avokki, avopuoliso*, siskoni, veli, veljeni, mummo*, ukki, vaari, naapuri*, kaveri*,
      ystävä*, kämppi*, lapseni, lääkäri, hoitaja, kuljettaja,
      miehen, isän, äidin, pojan, pojalle, tytö(n|lle), anop*, appi, vävy*, miniä*, työkaveri*, serkku*, serkun, täti*, tädin, setä*, eno, enoni, kummi*, lapsenlaps*, pomo*`,
    greeting: `hei, moi, moikka, terve, kiitos, tervetuloa, huomenta, selvä`,
    birth: `syntymä*, synty(nyt|ny|i|nyt on), synnyin, synt, synttär*`,
    date: `synttär*`,
    username: `käyttäjätunnu*, käyttäjänim*, tunnus, tunnukseni, tunnuksella, nimimerk*`,
    plate: `rekisterinumero*, rekisteritunnu*, rekisterikilp*, rekkari*, rekisteri, reknro, rek`,
    expiry: `voimassa*`,
    postcode: `postinumero*, postinro`,
    health: `marevan*, thyroxin*, tyroksiin*, diabe*, astma*, epilep*, masennu*, masentun*, ahdistu*, kaksisuuntai*, skitsofreni*, autismi*, dementia*, psoria*, migreeni*, verenpaine*, raskaana, raskau*, keskenmeno*, abortti*, abortin,
      lapsettomuu*, sytostaat*, solunsalpaaj*, kemoterapia*, sädehoi*, dialyysi*, korona, korona(n|a|ssa), keuhkokuume*, tuberkuloosi*, hepatiit*, anoreksia*, paniikki*, alkoholismi*, unettomuu*, uniapnea*,
      keliakia*, leukemia*, lymfooma*, melanooma*, anemia*, kihti*, aivohalvau*, aivoverenvuo*, aivotärähdy*, ms tau*, crohnin, vajaatoimin*, sydämentahdisti*, influenssa*, insuliini*, metformiini*,
      burnout*, mielialalääk*, mielenterveys*, kilpirauha*, (mursin|murtui) (jalkani|käteni|nilkkani), lääkity*, työuupumu*, psykoosi*, psykoterapia*, kasvain*, kasvaime*,
      (vesi|tuhka|tuli|vauva)rokko*, (vesi|tuhka)roko*, vyöruusu*, angiina*, välilevy*, nivelrikko*, ihottuma*, noro, norovirus*, iskias*`,
    diagnosis: `(minulla|mulla|hänellä|lapsellani) (|on )(todettiin|todettu|diagnosoitiin|diagnosoitu), diagnoosi*, sairastan, sairastaa, sairastuin, kärsin, (jouduin|joutui) sairaalaan, allerginen`,
    neutral: `sähköposti osoit*, ip osoit*, sim kort*, passiiv*, (valta|kanta|seutu|moottori)tie*`
  },
  asks: {
    name: `nimi, nime*, nimi(ssä|llä), kuka, kene*, ketä, kortinhaltija*, haltija*, ovessa, summeri*, postilaatiko*, joku (muu|toinen)`,
    address: `minne, mihin (toimit*|lähet*), osoite*`,
    email: `sähköpost*, meili*`,
    phone: `(mistä|mihin) numero*, saa (hänet|sinut) kiinni`,
    pin: `koodi*, tekstiviest*, kääntöpuol*, takapuol*, kolme numeroa`,
    secretWord: `turvakysymy*, turvasana*`,
    diagnosis: `oire*, vaiva*, lääke*, lääkit*, sairau*, allergi*`,
    reference: `paljonko, montako, kuinka (paljon|monta), lukema*, mittari*`,
    date: `milloin, päivä*, matkapäiv*, lähtöpäiv*, muuttopäiv*`,
    thing: `kuka (on|oli) (matkanjärjestäjä|operaattori*|valmistaja|vakuutusyhtiö*), mikä, mitä, minkä, missä, mistä, mihin, mille, millä, mitkä, millai*, minkälai*, kumpi, merkki, malli, rotu`,
    again: `ei (täsmää|kelpaa|kelvannut|toiminut), yritä uudelleen, loput, kokonaan, oikea muoto`,
    nationalId: `(matkustus|henkilöllisyys|)asiakirjan numero*, henkilöllisyystodistu*`,
    number: `numeroi*`,
    birth: `minkä ikäinen`
  },
  signs: {
    goods: `%(sohv|tuoli|pöy[td]|sänky|sängy|hylly|matto|valaisi|lamp|kaappi|lipasto|patja|maljak|muki|lautas|astia|kattil|verho|lakan|pyyh|tapet)~
      %(takki|takin|mekko|mekon|paita|paida|housu|farku|kenk|keng|saappa|tossu|laukku|lauku|reppu|korvi[sk]|koru|sormu|kello|hajuve|voide|rattaa|nukke|lelu)~
      %(pizz|kakku|kaku|tort|leivo|pihvi|kiusau|salaat|keitto|kastik|juusto|leipä|jäätelö|sukla|karkki|keksi|kahvi|viini|olut|ruusu|tulppaan|kimppu|omen|perun)~
      %(laiva|mallisto|liittym|tuote|tuotte|merkki|lajike|rotu|lehti)~ malli~ alus`,
    works: `%(konsert|keik[ak]|romaani|elokuv|näyttely|näytelm|musikaali|oopper|balet|albumi|kiertue|elämäker|esity[sk]|dekkari|runo|kokoelm|patsa|festivaal)[a-zäö]*
      kirja(n|a|t|sta)? levy~ teo[sk]~ sali~ (katu|kadu|tori|kent|kuja|talo|satama|terminaal|pysäk|kirk[ok])~`,
    finishes: `(musta|valkoi?|harmaa|sini|punai|vihreä|ruskea|keltai|nahkai)(nen|sen|set|n|t)?`,
    beforeThing: `ost(in|imme|aa|aisin) tila(sin|simme|ta|isin) palautt?~ onko_teillä myyttekö katso(a|in) luen (liput|lippua|lippu|lipun) vuokra(sin|amasi)`,
    afterThing: `(on_)?(loppu|loppuunmyyty|varastossa|tarjouksessa) kok[o]+ (maksaa|lähtee)_(klo|\\d+)`,
    beforePerson: `(voi|saa|pääsee|hakee|tulee|ehtii|käy)(ko|kö|ks) terkut terveiset (kerro|sano|soita|ilmoita|kysy)(kaa|n|mme)?`,
    afterPerson: `ei_(tule|tuu|pääse|ehdi) (pääsee|täyttää|aloittaa|matkustaa|sairastui|unohti|jätti|osti|ilmoi?ttaa) on_(kipeä|sairas|kipee|poissa) ja_(minä|mä) kanssa tulee_(mukaan|hakemaan|kanssa) poissaolev~`,
    maybeBeforePerson: `(lisä|merkit|kirja|vara)(sin|tä|ta|ätkö) siir(sin|rä|tää) ilmoi?t(in|taa|taisin)`,
    records: `perhe~ seurue~ varau[sk]~`
  },
  months: 'tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu'.replace(/\S+/g, '$&kuu[a-z]{0,3}'),
  words: {
    common: `ja tai mutta että jos kun koska niin kuin ei en et emme on oli ole olen olisi ovat se sen tämä tuo ne minä mä sinä hän me te he minun mun minulla mulla minulle
      mikä mitä miten missä miksi milloin voi voin voiko voitteko onko saanko pitää nyt jo vielä myös vain taas sitten tänään huomenna eilen kiitos hei moi klo kello noin asti
      uusi vanha väärä väärin oikea oikein unohtunut unohtui vanhentunut vanhentui lukossa hukassa toimi toimii vuonna vuoden eli joten
      sille sillä siihen siitä siinä niille niitä niiden tälle tästä tähän ainoa ainoan olisin samoin perillä paras päivinä`,
    link: `numero numeroni numerolla nro n o on oli ovat uusi vanha minun mun se tässä nyt ja tai`,
    month: `(tammi|helmi|maalis|huhti|touko|kesä|heinä|elo|syys|loka|marras|joulu)kuu*`,
    street: `katu kadu(lla|lle|lta|n) tiellä tielle kuja kuja(lla|lle) polku bulevardi* puistotie rantatie valtatie esplanadi*`,
    maybeStreet: `tie tori linja aukio ranta kaari`,
    unit: `as asunto rappu krs pl bst`,
    givenName: `juhani johannes olavi antero tapani kalevi tapio matti mikael ilmari juha timo kari antti mikko jari jukka markku pekka hannu heikki seppo janne sami ville marko petri
      lauri jani tuomas teemu juho eero jussi mika aleksi joonas pentti risto jaakko paavo simo esa pasi harri olli kalle niko henri
      helena johanna anneli kaarina marjatta liisa annikki hannele tuula päivi ritva leena pirjo sari minna marja tiina riitta tarja pirkko aino eeva seija jaana hanna kirsi
      eija arja sirpa heidi katja merja anu elina maija jenni riikka sanna outi paula nina niina emilia noora veera`,
    healthDetail: `tyypin (ykkös|kakkos)tyypin krooni* vaikea* vakava* keskivaikea* korkea tauti* taudin oireyhtymä* kilpirauhasen sydämen munuaisten`,
    copula: `on oli`,
    my: `minun mun`,
    conjunction: `ja mutta`,
    advice: `jos voi voit`,
    guidance: `annos* annok* (vuorokausi|enimmäis|aloitus|kerta)anno* tablet* kapsel* otetaan oire* haittavaikutu* aikuis(elle|ille) yksikkö* vuorokaudessa`,
    echo: `kirjasin kirjattu merkitsin merkitty mainit* kerroit kertoma* huomioiden ikävä pahoillani`,
    certainUnit: `pl`,
    you: `sinulla sinun teillä teidän sinulle`,
    message: `tekstiviest* tekstar* viesti* sain tuli lähetitte`,
    venue: `hotelli* sairaala* lentoasema* asema(|lla|lle|lta) kauppakesku* ravintola* teatteri* koulu(|n|lla) myymälä* terveysasema* oy oyj
      kirk(ko|on|koon|ossa|olle) stadion* areena* museo* puisto(|n|ssa|on) kirjasto* halli(|n|ssa|lla|in) keskuks* aukio*`,
    vehicle: `auto auto(n|a|ni|on|ssa|lla|lle) ajoneuvo* pysäköi* parkki*`,
    personVerb: `sanoi kertoi soitti asuu haluaa hakee noutaa tilasi varasi ajoi`,
    request: `anna antaisit* kerro kertoisit* kirjoita syötä tarvitsen tarvitsemme tarvitaan lähetä vahvista varmistan ilmoita saisinko`,
    filler: `oota odota odotas hetki hetkinen pieni sekunti tarkistan katson katon etsin joo juu kyllä okei no niinku siis vaan mut mä sä mun sun oon oo ole tiedä muista halua miks sama
      itse minä mulle oma omalla kanssa kans venaa oottakaa hetkonen öö aa nii juups nykyään ite eka piti olla`,
    pronoun: `hän hänen häntä hänelle hänellä`,
    weekday: `(maanantai|tiistai|keskiviikko|torstai|perjantai|lauantai|sunnuntai)*`,
    joiner: `ja tai`,
    never: `älä älkää`,
    which: `mikä mitä minkä missä mistä mihin mille millä mitkä millai* minkälai*`,
    keyIn: `kokeile käytä syötä`,
    fresh: `uusi`
  },
  numbers: `nolla yksi|yks kaksi|kaks kolme neljä viisi|viis kuusi|kuus seitsemän kahdeksan yhdeksän`,
  spoken: { pause: `öö tota`, at: `ät miuku`, dot: `piste` },
  measures:
    'e|euro[a-zä]*|sentti[a-zä]*|kpl|kertaa|päivä[a-zä]*|tunti[a-zä]*|minuut[a-zä]*|viikko[a-zä]*|kuukau[a-zä]*|vuotta|mark(?:ka|an)[a-z]*|prosent[a-zä]*|henkilö[a-zä]*',
  endings: {
    state: 'n[uy]t|tt[uy]|ss[aä]',
    street:
      '(?:katu|tie|kuja|polku|väylä|raitti|rinne|kaari|ranta|aukio|tori|mäki|puisto|portti|piha|kierto|kallio|laituri|penger|silta|harju|niitty|linja|esplanadi|bulevardi|kaarre|taival|reitti|kulma|aho|laakso|niemi|pelto|haka|törmä|varsi|kenttä)(?:ll[aäe]|lt[aä]|ss[aä]|n|[aä])?|(?:kadu|polu|raiti|rintee|kaare|ranna|mäe)(?:ll[aäe]|lt[aä]|ss[aä]|n)',
    health:
      '(?:syöp[äi]|syövä|sairau[sdt]|[^t]tauti|taudi|tulehdu[sk]|infarkti|(?:sydän|sairaus|astma|epilepsia)kohtau[sk]|allergi[ao]|murtum|leikkau[sk]|diabete|masennu[sk]|reuma|skleroosi|(?:mieliala|syömis|rytmi|persoonallisuus)häiriö)[a-zäö]{0,9}',
    surname: '..(?<![aeouäö]i|[lm]i|ll)nen'
  },
  phoneRegions: ['FI'],
  inflect,
  uninflect
}
