interactor: guess-interactor.py
