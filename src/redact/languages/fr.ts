import type { Language } from './language.js'

export const fr: Language = {
  cues: {
    card: `carte, carte (bancaire|bleue), cb`,
    account: `rib, compte bancaire, num(é|e)ro de compte, coordonn(é|e)es bancaires`,
    phone: `téléphone*, tél, (mon|son|votre|de) portable, joindre, joignable, (r|)appele(z|r), mon num(é|e)ro`,
    nationalId: `s(é|e)curit(é|e) sociale, sécu, nir, carte (vitale|d'identit(é|e)), cni, permis de conduire, num(é|e)ro (fiscal|de permis)`,
    passport: `passeport*`,
    reference: `commande*, facture*, réservation*, référence*, dossier*, colis, suivi, contrat*, billet*, vol, montant, sinistre, carte (cadeau|de fidélité), code (promo|erreur|de réservation), num(é|e)ro client`,
    password: `mot de passe, mdp`,
    secretWord: `nom de jeune fille, r(é|e)ponse secr(è|e)te`,
    pin: `cryptogramme*, digicode, code (secret|confidentiel|de s(é|e)curit(é|e)|de v(é|e)rification|d'acc(è|e)s|d'entr(é|e)e|de (la porte|l'immeuble)|re(ç|c)u), chiffres au dos`,
    number: `numéro`,
    address: `adresse de (livraison|facturation), j'habite, j'habite (au|à), domicilié*`,
    name: `je m'appelle, s'appelle, mon nom est, pr(é|e)nom, nom de famille`,
    person: `je suis, c'est, ici, nom, au nom de, cordialement, un certain, une certaine, titulaire, passag(er|ère), destinataire`,
    title: `monsieur, madame, mademoiselle, mme, mlle, docteur, maître`,
    relative: `mon mari, femme, (é|e)pou(x|se), fils, fille, m(è|e)re, p(è|e)re, fr(è|e)re, s(œ|oe)ur, mon ami, amie, voisin*, coll(è|e)gue, coloc*, compagn(on|e), conjoint*, cop(ain|ine), tante, oncle`,
    greeting: `bonjour, bonsoir, salut, merci, bienvenue`,
    birth: `naissance, n(é|ée|ee) (le|en), ne le, anniversaire`,
    date: `anniversaire`,
    username: `identifiant*, pseudo, nom d'utilisateur, utilisateur`,
    plate: `immatricul*, immat, plaque*`,
    expiry: `expire, validit(é|e), valable`,
    postcode: `code postal`,
    health: `diabète, diabétique, asthme, enceinte de, (suis|est) enceinte, grossesse, fausse couche, dépressi*, anxiété, épilep*, avc, infarctus, chimio*, sclérose*, hernie, varicelle, pneumonie, insuline, sida,
      handicapé*, arthrose, c(œ|oe)liaque, sciatique, entorse, bpco, tdah, rougeole, angine`,
    diagnosis: `diagnostiqué*, souffre (de|d), atteint(|e) (de|d), allergique (à|au|aux), opéré(|e) (de|du|d)`,
    neutral: `adresse (mail|e mail|email|électronique|ip), carte sim`
  },
  asks: {
    name: `nom, noms, qui, appelez vous, s'appelle, vous êtes, titulaire, identité, sonnette, interphone, boîte aux lettres, quelqu'un d'autre`,
    address: `où (livrer|habitez|dois|devons|souhaitez)`,
    email: `courriel*, mail, adresse (mail|e mail|email|électronique)`,
    account: `compte`,
    pin: `chiffres, au dos, verso`,
    secretWord: `question (secrète|de sécurité)`,
    diagnosis: `symptôme*, maladie*, traitement*, médicament*`,
    reference: `combien, relevé`,
    date: `quand, jour`,
    thing: `quel(|le|s|les), lequel, laquelle, lesquel*, marque, modèle`,
    again: `ne correspond pas, incorrecte, réessaye*, le reste`,
    nationalId: `pi(è|e)ce d'identit(é|e)`,
    birth: `date(|s) de naissance, né, née, nés, quel âge`
  },
  signs: {
    goods: `(canapé|fauteuil|chaise|matelas|lampe|commode|armoire|étagère|robe|veste|manteau|pull|chemise|chaussure|botte|basket|lunette|montre|sac|poussette)s?
      (modèle|marque|forfait|parfum|gamme|navire|salade|tarte|gâteau|crêpe|poire|pêche|pizza|vin|champagne|rosier|bouquet|poupée)s?`,
    works: `(livre|spectacle|exposition|expo|tournée|pièce|tempête|concert|opéra|film|album|salle|arrêt|pont|parc|piscine|médiathèque|résidence)s?`,
    finishes: `(noir|gris|bleu|vert)e?s? blanche?s?`,
    beforeThing: `achet(é|er) command(é|er) (places|billets)_pour`,
    afterThing: `(est_)?(épuisée?|en_stock|en_rupture) coûte (en_)?taille`,
    beforePerson: `(dites|dire|demandez|demander)_à préven(ir|ez) inscrire de_la_part_de`,
    afterPerson: `ne_(viendra|pourra|peut|sera) est_malade et_moi`,
    maybeBeforePerson: `pour avec chez par`,
    records: `famille réservation compte dossier`
  },
  months:
    'janv(?:ier)? f[ée]v(?:r|rier)? mars avr(?:il)? mai juin juil(?:let)? ao[uû]t septembre octobre novembre d[ée]c(?:embre)?',
  words: {
    common: `je vous nous est suis pour avec dans mais merci bonjour votre vos une oui très aujourd hier demain oublié expiré`,
    link: `est c était mon numéro nouveau le`,
    month: `janvier février juin juillet août septembre octobre novembre décembre`,
    unit: `appt appartement bât bâtiment étage`,
    copula: `est était`,
    determiner: `le les une mon ma mes votre vos du au aux`,
    venue: `aéroport gare hôpital hôtel clinique musée théâtre stade lycée école magasin agence suite`,
    vehicle: `voiture* véhicule* stationnement`,
    personVerb: `habite veut voyage viendra passera arrivera récupérera conduira voyagera accompagnera pourra`,
    request: `veuillez indiquez donnez saisissez entrez envoyez communiquez confirmez précisez faut besoin manque plaît`,
    filler: `jai cest bjr svp stp pas non ouais bah ben euh alors voilà attendez attends instant seconde cherche regarde vérifie pourquoi sais moi même mon ma c j l d ce ça et ou à un il elle ne accord
      secondes minutes`,
    pronoun: `lui`
  },
  measures: 'jours?|heures?|semaines?|mois|ans|nuits?',
  endings: {},
  phoneRegions: []
}
