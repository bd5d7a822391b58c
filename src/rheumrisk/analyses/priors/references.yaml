mendoza2020: "Mendoza-Alonzo J, Zayas-Castro J, Soto-Sandoval K. Osteonecrosis in individuals with systemic lupus erythematosus: a predictive model. Reumatol Clin 2020;16:161–164."
