"""The tables, as SQLModel classes, and every statement on them, by subject.

Importing SQLModel takes longer than most commands run, so the statements are compiled beforehand into `store/sql.py`.
After changing one, run `python -m teammode.store.schema`. A change to a table needs a migration too, and a new
`FORMAT` in `opening.py`.
"""
