"""Words that hint at what a block is for, grouped by meaning.

The network learns one weight for a meaning, so what it learns from English pages holds in each language here.
"""

import re
from functools import cache
from typing import Generic, TypeVar

T = TypeVar("T")

_TEXT_CUES = {
    "related": """related similar recommended popular trending latest recent featured ähnliche verwandte empfohlen
        beliebte neueste meistgelesen interessieren weitere similaires connexes récents populaires relacionados
        relacionadas recientes populares correlati recenti gerelateerde podobne powiązane похожие популярное
        相关 推荐 热门 関連 人気 おすすめ 관련""",
    "share": """share shares tweet facebook twitter linkedin pinterest whatsapp instagram reddit follow teilen folgen
        partager partagez suivez compartir compartilhar compartilhe condividi delen udostępnij поделиться
        分享 シェア 共有 공유""",
    "comment": """comment comments reply replies responses kommentar kommentare antworten antwort commentaire
        commentaires répondre comentario comentarios comentários responder commenti rispondi reacties komentarze
        комментарии ответить 评论 回复 コメント 返信 댓글""",
    "subscribe": """subscribe newsletter newsletters subscription inbox unsubscribe abonnieren abo abonnez-vous
        s'abonner abonnement suscríbete suscribirse boletín assine iscriviti nieuwsbrief subskrybuj подписаться
        рассылку 订阅 購読 구독""",
    "account": """login log sign register password account anmelden registrieren einloggen passwort konto connexion
        connecter s'inscrire sesión contraseña regístrate senha accedi registrati inloggen zaloguj войти пароль
        регистрация 登录 注册 ログイン 로그인""",
    "legal": """© copyright reserved privacy terms disclaimer trademark trademarks impressum datenschutz agb
        datenschutzerklärung vorbehalten confidentialité légales réservés privacidad reservados privacidade riservati
        voorbehouden prywatności zastrzeżone защищены конфиденциальности 版权 隐私 著作権 プライバシー 저작권""",
    "consent": """cookie cookies consent accept javascript browser akzeptieren zustimmen einwilligung accepter
        navigateur aceptar navegador aceitar accetta accepteren akceptuję куки браузер 浏览器 クッキー ブラウザ 쿠키""",
    "more": """more read continue view learn mehr weiterlesen lesen lire suite voir más leer mais leia leggi meer lees
        więcej czytaj далее подробнее читать читайте 更多 阅读 続き もっと 더보기""",
    "paging": """previous next prev older newer back skip top home menu zurück weiter vorheriger nächster startseite
        menü précédent suivant retour accueil anterior siguiente inicio próximo precedente successivo vorige volgende
        poprzedni następny назад главная 上一 下一 首页 前へ 次へ ホーム 이전 다음""",
    "byline": """by author posted published updated written editor von autor autorin veröffentlicht aktualisiert par
        auteur publié por publicado actualizado autore pubblicato door opublikowano автор опубликовано
        作者 发布 著者 投稿 기자""",
    "time": """ago min minute minutes hours am pm uhr minuten stunden heures hace minutos horas minuti geleden temu
        минут 分钟 小时 時間前 분""",
    "month": """january february march april june july august september october november december jan feb mar apr jun
        jul aug sep oct nov dec januar februar märz mai juni juli oktober dezember janvier février mars avril juin
        juillet août septembre octobre novembre décembre enero febrero marzo abril mayo junio julio agosto septiembre
        octubre noviembre diciembre января февраля марта апреля мая июня июля августа сентября октября ноября декабря
        月 월""",
    "tags": """tags tag tagged category categories topics filed archives schlagwörter schlagworte kategorie kategorien
        themen archiv catégories étiquettes etiquetas categorías categorias categorie tagi теги рубрики
        标签 分类 タグ カテゴリ 태그""",
    "advert": """advertisement sponsored ad ads affiliate commission anzeige werbung publicité publicidad publicidade
        pubblicità advertentie reklama реклама 广告 広告 광고""",
    "credit": """photo image credit getty reuters shutterstock unsplash source foto bild quelle dpa crédit imagen fuente
        fonte bron źródło фото источник 图片 来源 写真 사진""",
    "shop": """cart buy checkout shop shipping sale stock wishlist price warenkorb kaufen versand preis panier acheter
        livraison prix carrito comprar envío precio carrello winkelwagen koszyk корзину купить
        购物车 购买 カート 구매""",
    "contact": """contact call email phone demo quote started kontakt e-mail telefon contactez contacto contato contatti
        контакты 联系 問い合わせ 문의""",
    "contents": """contents toc inhalt inhaltsverzeichnis sommaire índice contenido indice inhoud spis содержание
        目录 目次 목차""",
    "questions": """faq faqs frequently questions fragen fréquentes preguntas perguntas domande vragen pytania вопросы
        常见问题 よくある""",
    "reviews": """review reviews rating stars verified testimonials helpful bewertung bewertungen avis reseñas opiniones
        avaliações recensioni opinie отзывы 评价 レビュー 리뷰""",
    "sources": """references sources footnotes bibliography notes quellen literatur einzelnachweise références
        referencias fuentes referências bronnen przypisy примечания литература 参考 脚注 각주""",
    "summary": """conclusion summary introduction takeaways overview description specifications features fazit
        zusammenfassung einleitung beschreibung résumé conclusión resumen descripción conclusão conclusioni
        podsumowanie заключение описание 总结 简介 まとめ 概要 요약""",
    "about": """about bio über propos sobre acerca over нас 关于 について 소개""",
    "we": """we our us wir unser unsere uns nous notre nos nuestro nuestra nosso nossa nostro onze nasz наш мы
        我们 私たち 우리""",
    "you": """you your sie ihre dein deine vous votre tu tus você seu tuo jouw twój вы ваш 您 あなた""",
    "filter": """filter filters sort search results showing select suche suchen sortieren rechercher trier buscar
        filtrar ordenar cerca zoeken szukaj поиск 搜索 筛选 検索 검색""",
    "member": """joined posts messages member likes views votes edited beiträge mitglied registriert inscrit mensajes
        mensagens messaggi berichten сообщений 帖子 会员 投稿数""",
}
TEXT_CUES = len(_TEXT_CUES)

# Parts of class names, which are written in English nearly everywhere but are often run together.
_NAME_STEMS = {
    "related": "relat|recommend|similar|popular|trending|teaser|outbrain|taboola|readmore|readnext|yarpp|crosslink",
    "share": "shar(?:e|ing)|social|sociable|addthis|addtoany|shariff|facebook|twitter",
    "comment": "comment|kommentar|disqus|respond|reply",
    "subscribe": "newsletter|subscri|signup|optin|mailchimp|paywall",
    "consent": "cookie|consent|gdpr|onetrust|privacy",
    "advert": "^ads?$|advert|sponsor|promo|werbung|anzeige|banner|^dfp",
    "menu": "nav|menu|breadcrumb|pagina|pager|toolbar",
    "footer": "foot(?!note)|copyright|colophon|legal|disclaim",
    "side": "sidebar|aside|widget|^rail|seitenleiste",
    "overlay": "modal|popup|overlay|dialog|drawer|lightbox|offcanvas|tooltip",
    "byline": "author|autor|byline|^bio|meta|date$|^date|datum|timestamp",
    "caption": "caption|credit|bildunter|legende|gallery|galerie",
    "content": "content|inhalt|contenu|body|richtext|prose|markdown|wysiwyg",
    "article": "article|artikel|story|entry|^post|beitrag",
    "tags": "^tag|tags$|categor|kategor|keyword|taxonom",
}


class Stems(Generic[T]):
    """Patterns for parts of words, each with a meaning. Where two fit at one place, the earlier counts."""

    def __init__(self, meanings: dict[T, str]) -> None:
        # Groups would say which one matched, but make the search several times slower.
        self._any = re.compile("|".join(meanings.values()))
        self._which = re.compile("|".join(f"({pattern})" for pattern in meanings.values()))
        self._meanings = list(meanings)

    def meanings_in(self, word: str) -> list[T]:
        first = self._any.search(word)
        if first is None:
            return []
        return [self._meanings[(found.lastindex or 0) - 1] for found in self._which.finditer(word, first.start())]


_STEMS = Stems(_NAME_STEMS)


@cache
def spaced_cues() -> dict[str, int]:
    """Each cue word, bare and with the punctuation that may end it, and the number of its meaning."""
    return {
        word + ending: number
        for number, words in enumerate(_TEXT_CUES.values())
        for word in words.split()
        for ending in ("", ":", ".", ",", "!", "?")
    }


@cache
def cue_words() -> frozenset[str]:
    return frozenset(spaced_cues())


@cache
def unspaced_cues() -> re.Pattern[str]:
    """Finds the cues of scripts that put no spaces around words."""
    return re.compile("|".join(word for words in _TEXT_CUES.values() for word in words.split() if word >= "\u3000"))


def word_terms(word: str) -> tuple[str, ...]:
    """A word of a class, id or path, and the meaning that it hints at. A tag or role stands as it is."""
    if not word.isalpha():
        return (word,)
    word = word.lower()
    meanings = _STEMS.meanings_in(word)
    return (word, f"~{meanings[0]}") if meanings else (word,)
