"""Writes its widgets' values to state.json on each run."""

import json
from pathlib import Path

import pandas as pd
import streamlit as st

if st.query_params.get("page") == "sales":
    if upload := st.file_uploader("Sales file"):
        sales = pd.read_csv(upload)
        sales["total"] = sales["price"] * sales["count"]
        st.dataframe(sales)
        st.download_button("Download totals", sales.to_csv(index=False), "totals.csv")
elif st.query_params.get("page") == "crash":
    st.write(1 / 0)
else:
    state = {
        "name": st.text_input("Name"),
        "threshold": st.slider("Threshold", 0, 10, 2),
        "colour": st.selectbox("Colour", ["Red", "Green", "Blue"]),
        "tags": st.multiselect("Tags", ["new", "sale", "rare"]),
        "agreed": st.checkbox("Agree"),
    }
    Path("state.json").write_text(json.dumps(state))
    st.write("Chosen: " + ", ".join(map(str, state.values())))
