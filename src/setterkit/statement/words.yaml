# What tk itself writes in a statement, in each language. The translations are model-written.
# Under `headings`, the first of each list is written, and all are recognised.
en:
  headings:
    input: [Input, Input format, Input data]
    output: [Output, Output format, Output data]
    interaction: [Interaction, Interaction protocol]
    constraints: [Constraints, Limits]
    scoring: [Scoring, Subtasks, Grading]
    samples: [Examples, Example, Samples, Sample]
    notes: [Notes, Note, Explanation, Explanations]
    source: [Source, Credits]
  problem: Problem
  lettered: "Problem {0}. {1}"
  time: Time limit
  memory: Memory limit
  seconds: s
  mebibytes: MiB
  point: "."
  input: Input
  output: Output
  stdin: standard input
  stdout: standard output
  reads: The program reads
  writes: The program writes
  outputs: Hand in the output files, not a program.
  subtask: Subtask
  points: Points
  further: Further constraints
  includes: Includes subtasks
  none: none
  each_sample: each example
  by_test: each test is scored on its own
  whole: over the whole input
  and: and
  or: or
  chars: "{0} consists of the characters {1}"
  char: "{0} consists only of the character {1}"
  pattern: "{0} matches {1}"
  one_of: "{0} is one of {1}"
  multiple: "{0} is a multiple of {1}"
  rules:
    distinct: "all {0} are different"
    permutation: "the values {0} form a permutation"
    increasing: "the values {0} strictly increase"
    nondecreasing: "the values {0} do not decrease"
    decreasing: "the values {0} strictly decrease"
    nonincreasing: "the values {0} do not increase"
    prime: "{0} is prime"
    tree: the graph is a tree
    forest: the graph is a forest
    connected: the graph is connected
    simple: the graph has no loops or multiple edges
    bipartite: the graph is bipartite
    directed: the graph is directed
    palindrome: "{0} is a palindrome"
    balanced: "{0} is a balanced sequence of brackets"
    cactus: the graph is a cactus
    strongly-connected: the graph is strongly connected
    tournament: the graph is a tournament
    dag: the graph is directed and has no cycles
uk:
  headings:
    input: [Вхідні дані, Формат вхідних даних]
    output: [Вихідні дані, Формат вихідних даних]
    interaction: [Протокол взаємодії, Взаємодія]
    constraints: [Обмеження]
    scoring: [Оцінювання, Система оцінювання, Підзадачі]
    samples: [Приклади, Приклад]
    notes: [Примітки, Примітка, Пояснення]
    source: [Джерело]
  problem: Задача
  lettered: "Задача {0}. {1}"
  time: Обмеження часу
  memory: Обмеження пам’яті
  seconds: с
  mebibytes: МіБ
  point: ","
  input: Вхідні дані
  output: Вихідні дані
  stdin: стандартний ввід
  stdout: стандартний вивід
  reads: Програма читає
  writes: Програма виводить
  outputs: Надішліть вихідні файли, а не програму.
  subtask: Підзадача
  points: Бали
  further: Додаткові обмеження
  includes: Містить підзадачі
  none: немає
  each_sample: кожен приклад
  by_test: кожен тест оцінюється окремо
  whole: в усіх вхідних даних разом
  and: і
  or: або
  chars: "{0} складається із символів {1}"
  char: "{0} складається лише із символів {1}"
  pattern: "{0} відповідає шаблону {1}"
  one_of: "{0} — одне зі значень {1}"
  multiple: "{0} кратне {1}"
  rules:
    distinct: "усі {0} різні"
    permutation: "значення {0} утворюють перестановку"
    increasing: "значення {0} строго зростають"
    nondecreasing: "значення {0} не спадають"
    decreasing: "значення {0} строго спадають"
    nonincreasing: "значення {0} не зростають"
    prime: "{0} — просте число"
    tree: граф є деревом
    forest: граф є лісом
    connected: граф зв’язний
    simple: граф не має петель і кратних ребер
    bipartite: граф двочастковий
    directed: граф орієнтований
    palindrome: "{0} є паліндромом"
    balanced: "{0} є правильною дужковою послідовністю"
    cactus: граф є кактусом
    strongly-connected: граф сильно зв’язний
    tournament: граф є турніром
    dag: граф орієнтований і не має циклів
kk:
  headings:
    input: [Кіріс деректер, Кіріс деректері, Енгізу форматы, Енгізу]
    output: [Шығыс деректер, Шығыс деректері, Шығару форматы, Шығару]
    interaction: [Өзара әрекеттесу, Өзара әрекеттесу хаттамасы]
    constraints: [Шектеулер]
    scoring: [Бағалау, Бағалау жүйесі, Ішкі есептер]
    samples: [Мысалдар, Мысал]
    notes: [Ескертпе, Ескерту, Түсініктеме]
    source: [Дереккөз]
  problem: Есеп
  lettered: "{0} есебі. {1}"
  time: Уақыт шектеуі
  memory: Жад шектеуі
  seconds: с
  mebibytes: МиБ
  point: ","
  input: Кіріс деректер
  output: Шығыс деректер
  stdin: стандартты енгізу
  stdout: стандартты шығару
  reads: Бағдарлама оқиды
  writes: Бағдарлама шығарады
  outputs: Бағдарламаны емес, шығыс файлдарын тапсырыңыз.
  subtask: Ішкі есеп
  points: Ұпай
  further: Қосымша шектеулер
  includes: Қамтитын ішкі есептері
  none: жоқ
  each_sample: әр мысал
  by_test: әр тест жеке бағаланады
  whole: (бүкіл кіріс деректер бойынша)
  and: және
  or: немесе
  chars: "{0} жолы {1} таңбаларынан тұрады"
  char: "{0} жолы тек {1} таңбасынан тұрады"
  pattern: "{0} жолы {1} үлгісіне сәйкес келеді"
  one_of: "{0} — {1} мәндерінің бірі"
  multiple: "{0} саны {1} санына еселі"
  rules:
    distinct: "барлық {0} әртүрлі"
    permutation: "{0} мәндері алмастыру құрайды"
    increasing: "{0} мәндері қатаң өседі"
    nondecreasing: "{0} мәндері кемімейді"
    decreasing: "{0} мәндері қатаң кемиді"
    nonincreasing: "{0} мәндері өспейді"
    prime: "{0} — жай сан"
    tree: граф ағаш болады
    forest: граф орман болады
    connected: граф байланысқан
    simple: графта ілмектер мен еселі қырлар жоқ
    bipartite: граф екі үлесті
    directed: граф бағытталған
    palindrome: "{0} — палиндром"
    balanced: "{0} — дұрыс жақшалар тізбегі"
    cactus: граф кактус болады
    strongly-connected: граф күшті байланысқан
    tournament: граф турнир болады
    dag: граф бағытталған және онда цикл жоқ
ru:
  headings:
    input: [Входные данные, Формат входных данных, Формат ввода]
    output: [Выходные данные, Формат выходных данных, Формат вывода]
    interaction: [Протокол взаимодействия, Взаимодействие]
    constraints: [Ограничения]
    scoring: [Система оценки, Система оценивания, Подзадачи]
    samples: [Примеры, Пример]
    notes: [Примечания, Примечание, Замечание, Пояснение]
    source: [Источник]
  problem: Задача
  lettered: "Задача {0}. {1}"
  time: Ограничение по времени
  memory: Ограничение по памяти
  seconds: с
  mebibytes: МиБ
  point: ","
  input: Входные данные
  output: Выходные данные
  stdin: стандартный ввод
  stdout: стандартный вывод
  reads: Программа читает
  writes: Программа выводит
  outputs: Отправьте выходные файлы, а не программу.
  subtask: Подзадача
  points: Баллы
  further: Дополнительные ограничения
  includes: Включает подзадачи
  none: нет
  each_sample: каждый пример
  by_test: каждый тест оценивается отдельно
  whole: по всем входным данным
  and: и
  or: или
  chars: "{0} состоит из символов {1}"
  char: "{0} состоит только из символов {1}"
  pattern: "{0} соответствует шаблону {1}"
  one_of: "{0} — одно из значений {1}"
  multiple: "{0} кратно {1}"
  rules:
    distinct: "все {0} различны"
    permutation: "значения {0} образуют перестановку"
    increasing: "значения {0} строго возрастают"
    nondecreasing: "значения {0} не убывают"
    decreasing: "значения {0} строго убывают"
    nonincreasing: "значения {0} не возрастают"
    prime: "{0} — простое число"
    tree: граф является деревом
    forest: граф является лесом
    connected: граф связный
    simple: в графе нет петель и кратных рёбер
    bipartite: граф двудольный
    directed: граф ориентированный
    palindrome: "{0} является палиндромом"
    balanced: "{0} является правильной скобочной последовательностью"
    cactus: граф является кактусом
    strongly-connected: граф сильно связный
    tournament: граф является турниром
    dag: граф ориентированный и без циклов
