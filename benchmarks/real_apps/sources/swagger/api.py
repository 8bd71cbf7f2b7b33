"""An API whose docs page is Swagger UI, served from the installed package."""

import os

from fastapi import FastAPI
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

app = FastAPI(title="Stock", docs_url=None, redoc_url=None)
app.mount("/ui", StaticFiles(directory=os.environ["SWAGGER_UI"]))
items = []


class Item(BaseModel):
    name: str
    count: int = Field(gt=0)


@app.post("/items")
def add_item(item: Item):
    items.append(item)
    return {"receipt": f"R-{7000 + item.count}"}


@app.get("/items", include_in_schema=False)
def list_items():
    return items


@app.get("/docs", include_in_schema=False)
def docs():
    return get_swagger_ui_html(
        openapi_url="/openapi.json",
        title="Stock",
        swagger_js_url="/ui/swagger-ui-bundle.js",
        swagger_css_url="/ui/swagger-ui.css",
        swagger_favicon_url="/ui/favicon-32x32.png",
        swagger_ui_parameters={"validatorUrl": None},
    )
