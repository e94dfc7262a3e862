"""Broken front matter that `--fix` can mend, with the description that its author meant."""

MENDABLE = {
    "colon": ("---\nname: {}\ndescription: Use when: asked\n---\n", "Use when: asked"),
    "wrapped": (
        "---\nname: {}\ndescription: Does it.\n  Use when: asked\n---\n",
        "Does it. Use when: asked",
    ),
    "hash": ("---\nname: {}\ndescription: Fixes issue #12 now\n---\n", "Fixes issue #12 now"),
    "both": (
        '---\nname: {}\ndescription: When: "it\'s" #1 in C:\\tmp\n---\n',
        'When: "it\'s" #1 in C:\\tmp',
    ),
    "backtick": ("---\nname: {}\ndescription: `tool` runner\n---\n", "`tool` runner"),
    "quoted-start": ('---\nname: {}\ndescription: "Ship" it\n---\n', '"Ship" it'),
    "bang": ("---\nname: {}\ndescription: !important thing\n---\n", "!important thing"),
    "hint": (
        "---\nname: {}\ndescription: >-\n  A block.\nargument-hint: [a] [b]\n---\n",
        "A block.",
    ),
    "nested": ("---\nname: {}\ndescription: A.\nmetadata:\n  note: see: this\n---\n", "A."),
    "tabs": ("---\nname: {}\ndescription: A.\nallowed-tools:\n\t- Read\n---\n", "A."),
    "no-space": ("---\nname:{}\ndescription:Does it.\n---\n", "Does it."),
    "no-break": ("---\nname: {}\ndescription:\xa0Does it.\n---\n", "Does it."),
    "number": ("---\nname: {}\ndescription: 1.50\n---\n", "1.50"),
    "no-name": ("---\ndescription: A.\n---\n", "A."),
    "typo": ("---\nname: {}\ndescripton: A.\n---\n", "A."),
    "name-typo": ("---\nName: {}\ndescription: A.\n---\n", "A."),
    "twice": ("---\nname: {}\nlicense: MIT\ndescription: A.\nlicense: MIT\n---\n", "A."),
    "comment": ("<!-- note -->\n---\nname: {}\ndescription: A.\n---\n", "A."),
    "fences": ("---yaml\nname: {}\ndescription: A.\n----\n", "A."),
    "windows": (
        "\ufeff---\r\nname: {}\r\ndescription: Déjà: 😀 #1\r\n---\r\nBody\r\n",
        "Déjà: 😀 #1",
    ),
}
