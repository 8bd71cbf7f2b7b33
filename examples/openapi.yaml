openapi: 3.0.3
info: {title: Harbour API, version: "2"}
paths:
  /berths:
    post:
      summary: Book a berth
      security: [{key: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Booking"}
      responses:
        "201": {description: Booked}
        "409": {description: The berth is taken}
  /tides:
    get:
      summary: List today's tides
      responses:
        "200": {description: The tides}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
  schemas:
    Booking:
      type: object
      required: [boat]
      properties:
        boat: {type: string, description: The boat's registered name.}
        nights: {type: integer, default: 1, maximum: 14}
