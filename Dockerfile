FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 FAITHREVIEW_HOME=/data HF_HOME=/models

# The default build of torch for Linux brings several gigabytes of CUDA.
COPY constraints.txt /src/
RUN pip install --no-cache-dir --constraint /src/constraints.txt \
    --extra-index-url https://download.pytorch.org/whl/cpu torch

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src \
    && useradd --create-home --uid 1000 faithreview \
    && install --directory --owner faithreview /data /models

USER faithreview
WORKDIR /home/faithreview
EXPOSE 8000
ENTRYPOINT ["faithreview"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]
