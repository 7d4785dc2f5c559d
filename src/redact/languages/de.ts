import type { Language } from './language.js'

export const de: Language = {
  cues: {
    card: `karte, kreditkarte*, kartennummer*, debitkarte*, girocard, ec karte`,
    account: `konto, kontonummer*, bankverbindung*, bankkonto, blz`,
    phone: `telefon*, handynummer*, mein handy, rufnummer*, mobilnummer*, festnetz*, anruf*, erreich*, rückruf*, meine nummer`,
    nationalId: `personalausweis*, ausweis*, steuer id, steuernummer*, steueridentifikation*, sozialversicherung*, versichertennummer*, führerschein*, ahv*`,
    passport: `reisepass*, passnummer*`,
    reference: `bestell*, auftrag*, rechnung, rechnungsnummer*, sendung*, buchung*, reservierung*, kundennummer*, vertrag*, artikel*, vorgang*, gutschein*, zähler*, flug, flugnummer*, betrag, fehler*, seriennummer*`,
    password: `passwort*, kennwort*, kundenkennwort*`,
    secretWord: `geburtsname*, mädchenname*, sicherheitsantwort`,
    pin: `geheimzahl*, prüfziffer*, prüfnummer*, kartenprüf*, (sicherheits|bestätigungs|einmal|tür|zugangs)code*, (die|meine|sms) tan`,
    number: `nummer`,
    address: `adresse, (liefer|rechnungs|wohn)adresse, anschrift, (liefer|rechnungs)anschrift, wohne (in|im|am), wohnhaft`,
    name: `ich hei(ß|ss)e, mein name ist, vorname*, nachname*, familienname*, karteninhaber*, kontoinhaber*`,
    person: `ich bin, hier ist, hier spricht, hei(ß|ss)t, namens, auf den namen, grü(ß|ss)e, gru(ß|ss), lg, mfg, empfänger*`,
    title: `herr, herrn, frau, familie`,
    relative: `mein(|em|en) mann, meine(|r) frau, ehemann, ehefrau, sohn, tochter, mutter, vater, bruder, schwester, oma, opa, freund, freundin, nachbar*, kolleg*, mitbewohner*, enkel*`,
    greeting: `hallo, danke, vielen dank, guten (tag|morgen|abend), willkommen, moin, servus`,
    birth: `geboren, geb, geburtsdat*, geburtstag*, jahrgang`,
    date: `geburtstag*`,
    username: `benutzer*, nutzername*, anmeldename*, kennung`,
    plate: `kennzeichen*, nummernschild*, kfz`,
    expiry: `gültig*, ablauf*`,
    postcode: `plz, postleitzahl*`,
    health: `krebs, (brust|lungen|haut|darm)krebs, bandscheiben*, schwanger*, fehlgeburt*, herzinfarkt*, schlaganfall*, bluthochdruck, migräne, demenz, windpocken, masern, gürtelrose, grippe,
      lungenentzündung*, depressionen, angststörung*, rheuma*, arthrose, allergie*, dialyse*, herzschrittmacher*, multiple sklerose, neurodermitis, zöliakie, schwerbehinder*, epileptiker*`,
    diagnosis: `diagnose, leide(|t) (an|unter), erkrankt an, allergisch (gegen|auf)`,
    neutral: `(e mail|mail|ip) adresse, sim karte`
  },
  asks: {
    name: `namen, namens, wer, wen, wem, hei(ß|ss)*, halter*, inhaber*, klingel*, briefkasten*, türschild*, jemand anders, wessen`,
    address: `wohin, stra(ß|ss)e, hausnummer, wohnen`,
    email: `(e mail|mail) adresse, mailadresse`,
    pin: `tan, rückseite`,
    plate: `schild`,
    secretWord: `sicherheitsfrage*`,
    diagnosis: `beschwerden, erkrankung*, medikament*, vorerkrankung*`,
    reference: `wie (viel|viele|hoch)`,
    date: `wann, datum, reisedatum, termin*, beginn`,
    thing: `welche(|r|s|n|m), was für, marke, modell`,
    again: `(stimmt|passt) (|leider )nicht, noch einmal, nochmal, vollständig*`,
    nationalId: `dokumentnummer*, reisedokument*`,
    number: `zahlen, ziffern`,
    birth: `wie alt`
  },
  signs: {
    goods: `%(sofa|couch|sessel|stuhl|stühle|tisch|regal|schrank|kommode|bett|matratze|teppich|lampe|leuchte|küche|geschirr|vase|topf|pfanne|kinderwagen)(e|n|en|s)?
      %(jacke|mantel|kleid|hose|hemd|pullover|schuh|stiefel|tasche|koffer|brille|parfu?[üm]m?|puppe|pizza|torte|kuchen|salat|schnitzel|wein|sekt|rose|strauß)(e|n|en|s)?
      %(modell|marke|sorte|farbe|tarif|schiff|fähre|kollektion|serie|maschine|fahrrad)(e|n|en|s)?`,
    works: `%(konzert|buch|roman|krimi|ausstellung|hörspiel|tournee|sturm|stück|oper|musical|film|vorstellung|lesung|denkmal|platz|saal|brücke|haltestelle)(e?s|e|en)?`,
    finishes: `(wei(ß|ss)|schwarz|grau|blau|rot|grün|braun)e[nrs]?`,
    beforeThing: `kaufen? bestelle (karten|tickets|plätze)_für`,
    afterThing: `(ist_)?(ausverkauft|lieferbar|vorrätig|auf_lager) kostet (in_)?größe gekauft`,
    beforePerson: `kann darf soll hat muss liebe[rn]?`,
    afterPerson: `(kann|kommt)_(heute|morgen|nicht) ist_krank und_ich abholen`,
    maybeBeforePerson: `für mit von an bei`,
    records: `familie buchung reservierung konto`
  },
  months:
    'j[aä]n(?:uar|ner) februar m(?:är|ae)z? april mai juni juli august september okt(?:ober)? november dez(?:ember)?',
  words: {
    common: `und oder aber ich ist sind nicht kein keine mein meine meinen meinem meiner ihr ihre ihren ihrem sie wir bitte danke für mit auf auch noch schon jetzt heute morgen gestern
      falsch vergessen abgelaufen gesperrt geändert`,
    link: `ist lautet war nummer mein meine neue neues`,
    month: `januar februar märz juni juli oktober dezember`,
    unit: `wohnung whg postfach`,
    copula: `ist lautet war`,
    my: `mein meine`,
    conjunction: `und aber`,
    determiner: `ein eine einen einem das dem mein meine meinen ihr ihre ihren im vom zum zur ab nach aus`,
    venue: `flughafen bahnhof hbf klinik klinikum krankenhaus haus halle schule filiale apotheke stadion gmbh gymnasium bibliothek`,
    vehicle: `wagen mietwagen* fahrzeug* parkhaus* parkplatz*`,
    personVerb: `sagt sagte wohnt möchte holt fährt fliegt wollte reist übernimmt`,
    request: `bitte brauche brauchen benötige benötigen nennen geben teilen schicken fehlt fehlen`,
    filler: `ja nein nee doch klar gern gerne moment augenblick sekunde kurz warte warten mal gleich schaue schau gucke suche warum wieso wozu weiß weiss das der die den es er bin hab habe hat
      selbst mich mir also ach äh na gut genau eine einen ein muss sofort nö joa`,
    german: `ich ist und nicht sie ihre ihr der das für mit bitte danke mein meine ein eine wir wird auf zum zur vom bin habe hab welche(|r|s|n|m) wie wer`,
    pronoun: `er ihm ihn seine seinen seinem seiner`,
    weekday: `(mon|diens|donners|frei|sams|sonn)tag mittwoch`,
    joiner: `und oder`,
    never: `nie niemals`,
    which: `welche*`,
    fresh: `neu(e|er)`,
    by: `von`
  },
  numbers: `null eins zwei|zwo drei vier fünf sechs sieben acht neun`,
  spoken: { pause: `äh ähm öhm`, at: `klammeraffe`, dot: `punkt` },
  measures: 'tagen?|stunden?|wochen?|monaten?|jahren?|stück|franken|chf|uhr|kwh',
  endings: {
    street: 'ufer|graben|steig|chaussee',
    health:
      '..(?:entzündung|erkrankung|krankheit|infektion|erschütterung)(?:en)?|(?:bänder|band|sehnen|faser|meniskus)riss|(?:bein|arm|knochen|leisten|rippen)bruch'
  }
}
