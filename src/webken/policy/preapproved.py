"""Documentation that may be read with no prompt.

A host is listed only if it carries its publisher's text alone. Where strangers can upload or see request counts
(package registries, code hosts, wikis, Read the Docs), a URL could carry data out, so those are left off, and a host
that has such a part is listed by path.
"""

_LANGUAGES = """
docs.python.org peps.python.org packaging.python.org devguide.python.org typing.python.org
doc.rust-lang.org go.dev/doc go.dev/ref go.dev/blog nodejs.org/api nodejs.org/docs nodejs.org/en
typescriptlang.org/docs typescriptlang.org/tsconfig docs.deno.com bun.sh/docs bun.com/docs
docs.oracle.com kotlinlang.org/docs docs.scala-lang.org docs.swift.org docs.ruby-lang.org php.net/manual
ziglang.org/documentation dart.dev api.dart.dev elixir-lang.org erlang.org/doc lua.org/manual docs.julialang.org
gcc.gnu.org/onlinedocs clang.llvm.org/docs cmake.org/cmake/help gnu.org/software/bash/manual
"""
_WEB = """
developer.mozilla.org html.spec.whatwg.org url.spec.whatwg.org fetch.spec.whatwg.org w3.org/TR rfc-editor.org/rfc
tc39.es/ecma262 web.dev developer.chrome.com/docs react.dev vuejs.org angular.dev svelte.dev/docs nextjs.org/docs
nuxt.com/docs docs.astro.build vite.dev webpack.js.org tailwindcss.com/docs getbootstrap.com/docs reactrouter.com
redux.js.org expressjs.com fastify.dev/docs docs.nestjs.com graphql.org/learn eslint.org/docs prettier.io/docs
docs.djangoproject.com flask.palletsprojects.com fastapi.tiangolo.com guides.rubyonrails.org api.rubyonrails.org
laravel.com/docs docs.spring.io learn.microsoft.com/en-us/dotnet learn.microsoft.com/en-us/aspnet
"""
_APPS = """
reactnative.dev docs.flutter.dev docs.expo.dev developer.android.com developer.apple.com/documentation
electronjs.org/docs doc.qt.io docs.unity3d.com docs.godotengine.org
"""
_DATA = """
numpy.org/doc pandas.pydata.org/docs docs.scipy.org scikit-learn.org/stable matplotlib.org/stable docs.pytorch.org
tensorflow.org/api_docs keras.io docs.pola.rs spark.apache.org/docs docs.pydantic.dev docs.sqlalchemy.org
postgresql.org/docs dev.mysql.com/doc redis.io/docs mongodb.com/docs duckdb.org/docs prisma.io/docs
"""
_TOOLS = """
git-scm.com/docs git-scm.com/book docs.github.com docs.gitlab.com docs.docker.com kubernetes.io/docs helm.sh/docs
developer.hashicorp.com docs.aws.amazon.com cloud.google.com/docs developers.cloudflare.com nginx.org/en/docs
httpd.apache.org/docs prometheus.io/docs docs.astral.sh docs.pytest.org jestjs.io/docs vitest.dev playwright.dev
docs.cypress.io modelcontextprotocol.io
"""

PREAPPROVED = tuple(f"https://{entry}" for group in (_LANGUAGES, _WEB, _APPS, _DATA, _TOOLS) for entry in group.split())
