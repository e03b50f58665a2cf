"""The words that the reader knows. To add a language, add its line to each entry of the table."""

import os
import re
import unicodedata
from functools import lru_cache

# English; Spanish, Portuguese, French and Italian; German, Dutch, Polish and Turkish; Russian, Arabic and Hindi;
# Chinese, Japanese and Korean. Case, accents, spaces and punctuation do not count.
WORDS = {
    "user": """user usr student person people critic reviewer rater voter respondent participant viewer customer member
            subject judge pupil friend recipient uid who email emailaddress mail
        usuario estudiante alumno persona participante cliente correo correoelectronico utilizador aluno estudante
            pessoa utilisateur etudiant eleve personne courriel utente studente
        nutzer benutzer teilnehmer schuler gebruiker użytkownik użytkownika uczeń osoba kullanıcı öğrenci
        пользователь пользователя студент ученик зритель участник المستخدم مستخدم الطالب उपयोगकर्ता छात्र
        用户 用戶 使用者 学生 學生 观众 ユーザー ユーザ 回答者 사용자 유저 학생 응답자""",
    "movie": """movie film item title book song product show tvshow anime game album joke restaurant
            iid isbn asin
        pelicula titulo libro producto produto filme livro titre livre titolo
        titel kinofilm buch tytuł filmu başlık
        фильм фильма название книга الفيلم فيلم फ़िल्म फिल्म
        电影 電影 影片 片名 物品 商品 映画 作品 タイトル アイテム 영화 제목 아이템""",
    "rating": """rating score star opinion value vote grade
        calificacion puntuacion valoracion puntaje estrella estrela nota avaliacao classificacao note evaluation voto
            valutazione punteggio
        bewertung wertung sterne punkte beoordeling waardering cijfer ocena puan
        оценка рейтинг балл التقييم تقييم रेटिंग
        评分 評分 分数 打分 評価 点数 평점 별점 점수""",
    "name": """name fname first firstname givenname forename fullname nickname displayname
        nombre nombrecompleto nome nomecompleto nom prenom nomcomplet
        vorname naam voornaam imię nazwa název imięinazwisko isim adı adsoyad
        имя фио الاسم اسم नाम
        姓名 名字 名称 名 名前 氏名 이름 성명""",
    "family": """last lname lastname familyname surname apellido sobrenome nomdefamille cognome
        nachname achternaam nazwisko soyad фамилия 姓""",
    "id": """id no nr num number code key index idx numero codigo nummer numer lp
        номер код 编号 序号 学号 番号 번호 학번""",
    "time": """timestamp timestamputc submitted date datetime marcatemporal fecha carimbodedatahora horodateur
        zeitstempel datum tijdstempel sygnaturaczasowa отметкавремени дата 时间戳记 时间 タイムスタンプ 타임스탬프""",
    "average": """average avg mean promedio media moyenne durchschnitt mittelwert ø gemiddelde średnia ortalama
        среднее средний المتوسط औसत 平均 平均分 平均值 평균""",
    "summary": """total sum count median mode sd std stdev stddev standarddeviation variance bias rmse votes all
        suma soma somme totale summe gesamt anzahl totaal razem toplam итого всего сумма 总分 合计 合計 합계""",
    "other": """age gender sex year releaseyear classyear birthyear yearofstudy section labsection group class
            attempt semester major period team dorm homeroom
            department institution comment notes remark feedback genre director status progress finished duration
            durationinseconds responsetype totalpoints pointspossible quizfeedback ipaddress externalreference
            externaldatareference locationlatitude locationlongitude zip zipcode set dataset split subset partition
        edad idade età genero sexo sexe año annee anno grupo groupe curso turma classe comentario commentaire
        geschlecht jahr gruppe klasse kommentar leeftijd jaar wiek płeć rok yaş cinsiyet yıl
        возраст год группа класс жанр 年龄 性别 年份 班级 年齢 性別 学年 組 나이 성별 학년 반""",
}
# What tells a form's wording from words that titles share.
_REQUESTS = (
    "rate ratings? how please valora califica avalie notez valuta bewerten? oceń оцените 打分 评分 評価 평점 평가"
)
# Answers in words that have a usual place on a scale of 1 to 5. They are only ever offered.
_LADDER = (
    "verybad verypoor terrible awful hatedit hateit stronglydislike stronglydisagree one muymala sehrschlecht",
    "bad poor dislike dislikedit didntlikeit disagree two mala ruim mauvais schlecht",
    "okay ok itwasok itwasokay neutral average fair soso meh three regular moyen mittel",
    "good like likedit likeit agree four buena bom bon gut",
    "verygood excellent great love lovedit loveit stronglylike stronglyagree five muybuena excelente ótimo sehrgut",
)
# Common given names, which hint at the side where the users are.
_GIVEN_NAMES = """aaron adam ahmed aisha alex ali alice amir amy ana andrea andrew anna anne ben bob carlos carol
    chen chloe chris dan daniel dave david diego elena emily emma eric eva eve fatima frank grace hannah hugo ivan
    jack james jan jane jin joe john jon jose juan julia kai kate ken kevin kim laura lee lena leo li lily lisa
    lucas luis maria mark mary matt max maya mei mia michael mike mohammed nina noah olga olivia omar paul pedro
    peter priya rahul raj ryan sam sara sarah sofia sophie thomas tim tom wang wei yuki zhang zoe"""
HINT = 0.08  # A smaller difference in `lean` comes by chance: “Emma” is a movie too.


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.replace("#", "no").casefold()))


_ANY = {name: f"(?:{'|'.join(map(_bare, words.split()))})s?" for name, words in WORDS.items()}
_FILL = "whatis|whats|your|my|optional|de|del|do|da|du|di|la|您的|你的"
_OF = "{user}|{movie}|{rating}|row|column|class|overall|grand|all|of|per|by|for|rounded"
_KINDS = {
    "user": "({fill}|{id}|{name}|{family})*({user})+({fill}|{id}|{name}|{family})*",
    "name": "({fill})*({name}|{family})+({fill})*",
    "movie": "({fill}|{id}|{name})*({movie})(({fill})*{movie}|{fill}|{id}|{name})*",
    "summary": "({of})*{summary}({of})*|(n|numberof|noof|num|no)(ratings|rated|seen|votes|responses)",
    "other": "(your|any|other|{user}|{movie})*{other}|.*recaptcha.*|customdata.?|.*1yes.*",
    "rating": r"({fill}|{user}|{movie}|review)*({rating})+({fill}|{movie})*(\d+to\d+|outof\d+|\d\d+)?",
    "id": "(response|row|entry|submission)?{id}|row|rownames?|unnamed0",
    "time": "{time}|(start|end|completion|recorded|lastmodified)(date|time)",
    "average": r"({of})*{average}({of})*(\d\d+)?",
}
_KIND = re.compile(
    "|".join(f"(?P<{name}>{each})" for name, each in _KINDS.items()).replace("{of}", _OF).format(fill=_FILL, **_ANY)
)
_ENDING = re.compile(
    r"(?P<id>(?:[ _][iI]|[a-z]I)[dD]$)|(?P<other>(?i:\bur[il]$|\[(?:score|feedback)\]$|^(?:points|feedback) - ))"
)
_LIKE_AN_ID = re.compile(f"^{_ANY['id']}.|({_ANY['id']}|mail|address|correo|electronico|courriel|isbn)$")
_GIVEN = set(_GIVEN_NAMES.split())
_RUNGS = {_bare(word): value for value, words in enumerate(_LADDER, 1) for word in words.split()}
_ASKING = re.compile(rf"[?？¿]|->|(?<![a-z])({'|'.join(_REQUESTS.split())})(?![a-z])", re.I)
_QUESTION_NUMBER = re.compile(r"^Q?\d+([.):] |、)")


@lru_cache(maxsize=32768)
def kind(heading: str) -> str:
    r"""Return which of the kinds above a heading is, or nothing. Only a whole heading counts.

    >>> [kind(heading) for heading in ("userId", "id_película", "User \\ Movie", "评分", "Mean", "Mean Girls")]
    ['user', 'movie', 'user', 'rating', 'average', '']
    """
    heading = _QUESTION_NUMBER.sub("", heading)
    side, _, top = heading[:100].replace("\\", "/").partition("/")
    bare = _bare(side if top and kind(top) in ("user", "movie") else heading[:100])[:60]
    found = _KIND.fullmatch(bare) or _ENDING.search(heading)
    return (found and found.lastgroup) or ""


def is_id(heading: str) -> bool:
    """Say whether a column tells people or movies apart, rather than naming them."""
    bare = _bare(heading) if kind(heading) in ("user", "movie", "id") else ""
    return bool(_LIKE_AN_ID.search(bare)) and not re.search(_ANY["name"], bare)


def is_family_name(heading: str) -> bool:
    return bool(re.search(_ANY["family"], _bare(heading)))


def is_margin(label: str) -> bool:
    return kind(label) in ("average", "summary")


def is_personal(heading: str) -> bool:
    """Say whether a heading asks about the person, rather than naming a movie."""
    return bool(re.match(r"(?=.*\?$)(how (many|often|old)|.*\byour?\b)", heading, re.I | re.S))


def rung(answer: str) -> int | None:
    return _RUNGS.get(_bare(answer))


def sounds_like(name: str) -> float:
    """Return 1 for a name that can only be a user's, −1 for a movie's, and a half for a hint.

    >>> [sounds_like(name) for name in ("User 1", "a@b.c", "Mia Li", "Up", "The Menu", "m2", "Up (2009)")]
    [1, 1, 0.5, 0, -0.5, -1, -1]
    """
    stem = numbered[1].casefold() if (numbered := re.fullmatch(r"(\D+?)[ _]?\d+", name)) else ""
    if stem in ("m", "i") or kind(stem) == "movie" or re.search(r"\((18|19|20)\d\d\)$", name):
        return -1
    if stem == "u" or kind(stem) == "user" or "@" in name:
        return 1
    return -0.5 if re.search(r"(?i)\b(the|of)\b|: ", name) else 0.5 if _bare(name.partition(" ")[0]) in _GIVEN else 0


def lean(names: list[str]) -> float:
    """Return how much some names sound like users, from −1 to 1. Beyond a half either way, they leave no doubt."""
    return sum(map(sounds_like, names[:50])) / max(len(names[:50]), 1)


def in_question(heading: str) -> bool:
    """Say whether a heading is a form's question together with a title.

    >>> [in_question(each) for each in ("Q [Up]", "Please rate - Up", "Star Wars - Andor")]
    [True, True, False]
    """
    return heading.endswith("]") or bool(_ASKING.search(heading.rpartition(" - ")[0])) or "->" in heading


def without_question(headings: list[str]) -> list[str]:
    """Take off the wording that a form puts around every title.

    >>> without_question(["Rate these [Up]", "Rate these [Us]"]), without_question(["Rate - Up", "Rate - Us"])
    (['Up', 'Us'], ['Up', 'Us'])
    >>> without_question(["1. How would you rate Barbie?", "2. How would you rate “Big”?"])
    ['Barbie', 'Big']
    >>> without_question(["Star Wars: A New Hope", "Star Wars: Andor"])
    ['Star Wars: A New Hope', 'Star Wars: Andor']
    """
    bracketed = [re.fullmatch(r"(.*)\[(.+)\]", heading, re.S) for heading in headings]
    titles = [match[2].strip() for match in bracketed if match]
    questions = {match[1] for match in bracketed if match}
    if len(titles) == len(headings) and (len(questions) < len(titles) or all(map(_ASKING.search, questions))):
        return titles
    if len(headings) < 2 or not _ASKING.search(headings[0]):
        return headings
    parts = [re.findall(r"->|\w+|.", _QUESTION_NUMBER.sub("", heading), re.S) for heading in headings]
    start = os.path.commonprefix(parts)  # noqa: RUF071
    end = os.path.commonprefix([each[len(start) :][::-1] for each in parts])[::-1]  # noqa: RUF071
    before, after = "".join(start), "".join(end)
    if not _ASKING.search(before + after):
        return headings
    # Titles share words too: what follows the question's last mark, an article, or the bracket after a year.
    before = asked[0] if (asked := re.match(r".*(\s-\s|->|[?:]\s*)", before, re.S)) else before.removesuffix("The ")
    after = re.sub(r"^( \(\d{4})?\)", "", after)
    titles = ["".join(each).removeprefix(before).removesuffix(after).strip(' "“”«»《》「」') for each in parts]
    return titles if all(titles) else headings
