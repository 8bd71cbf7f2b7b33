"""The process that downloads the ranking model in the background. It prints only when it fails."""

import sys

from webken.model.errors import Error
from webken.store.model_files import download_model

if __name__ == "__main__":
    try:
        download_model(sys.argv[1])
    except Error as error:
        print(error.message)
