"""Familiar forms of first names that translations keep, and that English nickname lists lack."""

_FORMS = """
    alexander aleksandr alexandr alexandra aleksandra: sasha shura sanya sashenka
    alexey alexei aleksey: alyosha aliosha lyosha
    anastasia nastasya: nastya nastenka
    andrey andrei: andryusha
    anna: anya annushka anyuta annette
    avdotya yevdokia evdokia eudoxia: dunya dounia dunia dunyasha dunechka
    agrafena: grusha grushenka
    boris: borya
    darya daria: dasha dolly
    dmitri dmitry: mitya dima mitenka
    fyodor feodor: fedya fedka
    gavril gavrila: ganya
    grigory grigori: grisha
    ivan: vanya vanka
    katerina ekaterina yekaterina: katya katia katenka katyusha kitty
    konstantin: kostya
    liubov lyubov: lyuba liuba liubka
    lizaveta elizaveta yelizaveta: liza lise
    marya maria: masha marusya manya manka
    mikhail mihail: misha mishka
    nadezhda: nadya nadia
    natalya natalia: natasha
    nikolay nikolai nicholas: kolya nikolenka
    olga: olya olenka
    pavel: pasha pavlusha
    pyotr peter: petya petrusha
    polina: polya polenka
    rodion: rodya rodia
    sergey sergei: seryozha serezha
    sofya sofia sophia: sonya sonia sonechka
    stepan: styopa stiva
    tatyana tatiana: tanya
    varvara: varya varenka
    vasily vassily vasili: vasya vaska
    vladimir: volodya
    yevgeny evgeny yevgenia: zhenya jennka
    antonia antonie: tony
    francisco: paco pancho
    giuseppe: beppe peppino
    johann johannes: hans hanno
    jose: pepe
    margarethe margarete: gretchen grete
    """
DIMINUTIVES: dict[str, set[str]] = {
    name: set(familiar.split())
    for names, _, familiar in (line.partition(":") for line in _FORMS.strip().splitlines())
    for name in names.split()
}
